#include "host/io/stop_words.hpp"

#include "host/io/tokenizer.hpp"

namespace covey {
namespace {

// Words of grammar only, by their part of speech.
constexpr std::string_view english =
    "the an this that these those each every either neither both all any some no such other "
    "another much many more most few "
    "me my we us our you your he him his she her it its they them their "
    "who whom whose which what when where why how "
    "am is are was were be been being has have had having do does did "
    "can could may might must shall should will would "
    "about above after against at before below between by down during for from in into of off on "
    "out over through to under until up with within without "
    "and or but nor if because as so than though although while whether "
    "not also too very just only then there here now again "
    // What an apostrophe leaves, and single characters.
    "ll re ve isn aren wasn weren hasn haven hadn don doesn didn couldn shouldn wouldn "
    "a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9";

}  // namespace

std::vector<std::string> stop_terms(const std::vector<std::string>& words) {
  std::vector<std::string> terms;
  Tokenizer tokenizer;
  for (const std::string_view word : words) {
    if (word == "none") continue;
    const std::vector<std::string_view>& found =
        tokenizer.split(word == "english" ? english : word);
    terms.insert(terms.end(), found.begin(), found.end());
  }
  return terms;
}

}  // namespace covey
