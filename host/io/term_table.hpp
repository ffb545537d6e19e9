#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace covey {

/// Numbers terms from 0 as they come. It makes no allocation for each, as a std::unordered_map
/// would, since most of a corpus's time goes into these look-ups.
class TermTable {
 public:
  static constexpr std::int32_t absent = -1;

  std::int32_t size() const { return static_cast<std::int32_t>(starts_.size()) - 1; }

  std::string_view operator[](std::int32_t number) const {
    return {text_.data() + starts_[number], starts_[number + 1] - starts_[number]};
  }

  std::int32_t find(std::string_view term) const {
    return slots_[place_of(term, key_of(term))].number;
  }

  std::int32_t add(std::string_view term) {
    const std::uint64_t key = key_of(term);
    Slot& slot = slots_[place_of(term, key)];
    if (slot.number != absent) return slot.number;
    slot = {key, static_cast<std::uint32_t>(term.size()), size()};
    starts_.push_back(text_.append(term).size());
    if (2 * starts_.size() > slots_.size()) grow();
    return size() - 1;
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::uint32_t length = 0;
    std::int32_t number = absent;
  };

  /// All the bytes of a term of up to 8, so that its text need not be compared, and else a hash.
  static std::uint64_t key_of(std::string_view term) {
    const std::size_t size = term.size();
    if (size > 8 || size == 0) return std::hash<std::string_view>{}(term);
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(term[i]); };
    if (size < 4) return byte(0) << 16 | byte(size / 2) << 8 | byte(size - 1);
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::memcpy(&first, term.data(), 4);
    std::memcpy(&last, term.data() + size - 4, 4);
    return std::uint64_t{first} << 32 | last;
  }

  /// The term's slot, or the empty one where it belongs.
  std::size_t place_of(std::string_view term, std::uint64_t key) const {
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
    for (std::size_t place = key * odd >> std::countl_zero(slots_.size() - 1);; ++place) {
      place &= slots_.size() - 1;
      const Slot& slot = slots_[place];
      if (slot.number == absent || (slot.key == key && slot.length == term.size() &&
                                    (term.size() <= 8 || (*this)[slot.number] == term))) {
        return place;
      }
    }
  }

  void grow() {
    std::vector<Slot> old(2 * slots_.size());
    old.swap(slots_);
    for (const Slot& slot : old) {
      if (slot.number != absent) slots_[place_of((*this)[slot.number], slot.key)] = slot;
    }
  }

  std::string text_;
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(1024);
};

}  // namespace covey
