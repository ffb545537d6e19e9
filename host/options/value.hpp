// Values to and from text.
#pragma once

#include <string>
#include <string_view>

#include "host/options/option.hpp"

namespace covey {

/// Reads what follows a flag. Throws ConfigError, naming `place`, if it is not of the option's
/// type.
Value parse_value(const Option& option, std::string_view text, const std::string& place);

/// Throws ConfigError, naming `place`, if a number lies outside the option's range.
void check_range(const Option& option, const Value& value, const std::string& place);

/// Throws the ConfigError that says what the option takes in place of `shown`.
[[noreturn]] void reject_value(const Option& option, std::string_view shown,
                               const std::string& place);

/// What the option takes, such as "a whole number from 1 to 32, or auto".
std::string expected_value(const Option& option);

/// Whether `value` is the 0 that users write as Option::zero.
bool is_zero_word(const Option& option, const Value& value);

/// As it would follow a flag. Empty for a value that is not set.
std::string format_value(const Option& option, const Value& value);

}  // namespace covey
