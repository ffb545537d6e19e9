#include "host/options/families/family.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

void bind_fields(Binder& option, FuzzyCMeans& method) {
  bind_common(option, method);
  option("max_iter", method.max_iter);
  option("tol", method.tol);
  if (option.number_or_word("fuzziness", method.fuzziness)) {
    method.fuzziness_rule = FuzzinessRule::schwammle_jensen;
  }
  if (method.algorithm == FuzzyAlgorithm::gfcm) {
    option("m_membership", method.m_membership);
    option("m_center", method.m_center);
    option("m_objective", method.m_objective);
  } else if (method.algorithm == FuzzyAlgorithm::efcm) {
    option("variant", method.variant,
           {{"size-weighted", EfcmVariant::size_weighted}, {"literal", EfcmVariant::literal}});
    option("prior_update", method.prior_update,
           {{"share", PriorUpdate::share}, {"exact", PriorUpdate::exact}});
    option("exponent", method.exponent);
    option("population", method.population);
  }
}

}  // namespace

Family fuzzy_family() {
  // clang-format off
  std::vector<Option> options{
    {.name = "m_membership", .block = algorithm, .type = number,
     .help = "The exponent that sets the memberships, above 1. auto is the fuzziness.", .min = 1, .max = 30, .zero = "auto"},
    {.name = "m_center", .block = algorithm, .type = number,
     .help = "The power of the memberships that weights the centres. auto is the fuzziness.", .min = 1e-3, .max = 30, .zero = "auto"},
    {.name = "m_objective", .block = algorithm, .type = number,
     .help = "The power of the memberships in the objective. auto is the fuzziness.", .min = 1e-3, .max = 30, .zero = "auto"},
    {.name = "prior_update", .block = algorithm, .type = choice,
     .help = "How a cluster's size is learnt: from its share of the memberships, or exactly from its cost."},
    {.name = "exponent", .block = algorithm, .type = number,
     .help = "The power of the memberships in the literal variant's objective.", .min = 1, .max = 30},
  };
  // clang-format on
  return {.methods =
              {
                  {"fcm", "Fuzzy c-means.", bound<FuzzyCMeans, bind_fields, FuzzyAlgorithm::fcm>},
                  {"efcm", "Fuzzy c-means for clusters of very unequal size.",
                   bound<FuzzyCMeans, bind_fields, FuzzyAlgorithm::efcm>},
                  {"gfcm", "Fuzzy c-means with three exponents.",
                   bound<FuzzyCMeans, bind_fields, FuzzyAlgorithm::gfcm>},
              },
          .options = std::move(options)};
}

}  // namespace covey
