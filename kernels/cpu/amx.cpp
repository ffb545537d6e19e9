#include "kernels/cpu/amx.hpp"

#include "kernels/switches.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace covey::cpu {

#ifdef __x86_64__
namespace {

bool request_tiles() {
  constexpr unsigned tile_and_int8 = 3U << 24;
  constexpr int request_permission = 0x1023;  // ARCH_REQ_XCOMP_PERM
  constexpr int tile_data = 18;               // XFEATURE_XTILEDATA
  unsigned unused = 0;
  unsigned features = 0;
  return __get_cpuid_count(7, 0, &unused, &unused, &unused, &features) != 0 &&
         (features & tile_and_int8) == tile_and_int8 && __builtin_cpu_supports("avx512vnni") &&
         !is_disabled(Extension::amx) && !is_disabled(Extension::avx512) &&
         !is_disabled(Extension::vnni) &&
         syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
}

/// Eight tiles of 16 rows by 64 bytes.
struct alignas(64) TileConfig {
  std::uint8_t palette = 1;
  std::uint8_t reserved[15] = {};
  std::uint16_t row_bytes[16] = {64, 64, 64, 64, 64, 64, 64, 64};
  std::uint8_t rows[16] = {16, 16, 16, 16, 16, 16, 16, 16};
};

template <int Tile>
void load(const void* first_row, std::int64_t stride) {
  asm volatile("tileloadd (%0,%1), %%tmm%c2" : : "r"(first_row), "r"(stride), "i"(Tile) : "memory");
}

// Tiles 0 to 3 hold sums, 4 the rows, and 5 to 7 take turns with the centres.
constexpr int rows_tile = 4;
constexpr std::int64_t slot_bytes = 4;

template <int Quarter>
void add_quarter(const std::int32_t* panel) {
  constexpr int centers_tile = 5 + Quarter % 3;
  load<centers_tile>(panel + Quarter * Tiles::slots / 4, Tiles::slots * slot_bytes);
  asm volatile("tdpbsud %%tmm%c0, %%tmm%c1, %%tmm%c2"
               :
               : "i"(centers_tile), "i"(rows_tile), "i"(Quarter));
}

template <int Quarter>
void store_quarter(void* sums) {
  asm volatile("tilestored %%tmm%c2, (%0,%1)"
               :
               : "r"(static_cast<std::int32_t*>(sums) + Quarter * Tiles::slots / 4),
                 "r"(Tiles::slots * slot_bytes), "i"(Quarter)
               : "memory");
}

}  // namespace

Tiles::Tiles() {
  static constexpr TileConfig config;
  asm volatile("ldtilecfg (%0)" : : "r"(&config) : "memory");
}

Tiles::~Tiles() {
  asm volatile("tilerelease");
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): it needs the configuration
void Tiles::multiply(const std::int32_t* row_codes, const std::int32_t* panel, std::int64_t words,
                     void* sums) const {
  asm volatile("tilezero %tmm0; tilezero %tmm1; tilezero %tmm2; tilezero %tmm3");
  for (std::int64_t word = 0; word < words; word += step_words) {
    load<rows_tile>(row_codes + word, words * slot_bytes);
    add_quarter<0>(panel + word * slots);
    add_quarter<1>(panel + word * slots);
    add_quarter<2>(panel + word * slots);
    add_quarter<3>(panel + word * slots);
  }
  store_quarter<0>(sums);
  store_quarter<1>(sums);
  store_quarter<2>(sums);
  store_quarter<3>(sums);
}
#endif

std::atomic<TileState>& tile_state() {
#ifdef __x86_64__
  static std::atomic state{request_tiles() ? check_tiles() : TileState::absent};
#else
  static std::atomic state{TileState::absent};
#endif
  return state;
}

}  // namespace covey::cpu
