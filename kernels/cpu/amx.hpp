// Intel's matrix tiles, for the int8 screen. No processor has run this code: the tests execute it
// on a model of the instructions, and it is used only once it has matched the VNNI kernel.
#pragma once

#include <atomic>
#include <cstdint>

namespace covey::cpu {

enum class TileState : std::uint8_t { absent, failed, passed };

/// Whether the int8 screen may use the tiles. The first call asks Linux for them, and checks them.
std::atomic<TileState>& tile_state();
/// Compares their products with those of AVX-512 VNNI, without asking whether either exists.
TileState check_tiles();

/// Holds the calling thread's tiles while it lives.
class Tiles {
 public:
  static constexpr int rows = 16;
  static constexpr int slots = 64;
  /// The words, of four features each, that one instruction takes from a row.
  static constexpr int step_words = 16;

  Tiles();
  Tiles(const Tiles&) = delete;
  Tiles& operator=(const Tiles&) = delete;
  ~Tiles();

  /// sums[rows][slots] from signed codes [rows][words] and unsigned ones [words][slots].
  /// `words` is a multiple of `step_words`.
  void multiply(const std::int32_t* row_codes, const std::int32_t* panel, std::int64_t words,
                void* sums) const;
};

}  // namespace covey::cpu
