#include "tests/kernels/cpu/amx_model.hpp"

#ifdef __x86_64__
#include <ucontext.h>

#include <atomic>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace covey::testing {
namespace {

struct Tile {
  int rows;
  int row_bytes;
  std::uint8_t data[16][64];
};

thread_local Tile tiles[8];
std::atomic<std::int64_t> product_count;
bool is_faulty = false;

void require(bool condition, const char* rule) {
  if (condition) return;
  std::fprintf(stderr, "AMX model: %s\n", rule);
  std::abort();
}

Tile& configured(int index) {
  require(index < 8 && tiles[index].rows > 0, "a tile must be configured before its use");
  return tiles[index];
}

/// An instruction with a three-byte VEX prefix, of the map 0F38.
struct Instruction {
  Instruction(const std::uint8_t* code, const greg_t* registers)
      : opcode(code[3]),
        prefix(code[2] & 3),
        reg(code[4] >> 3 & 7),
        rm(code[4] & 7),
        vvvv(~code[2] >> 3 & 15),
        has_memory(code[4] >> 6 != 3) {
    require(code[0] == 0xc4 && (code[1] & 0x9f) == 0x82 && (code[2] & 0x84) == 0, "not AMX");
    if (!has_memory) return;
    constexpr int by_number[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                 REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                 REG_R12, REG_R13, REG_R14, REG_R15};
    const int mod = code[4] >> 6;
    int base = rm;
    if (rm == 4) {
      const int sib = code[length++];
      const int index = (sib >> 3 & 7) | (~code[1] >> 3 & 8);
      if (index != 4) stride = registers[by_number[index]] << (sib >> 6);
      base = sib & 7;
    }
    require(mod == 1 || (mod == 0 && base != 5), "this addressing is not modelled");
    address = std::bit_cast<std::uint8_t*>(registers[by_number[base | (~code[1] >> 2 & 8)]]);
    if (mod == 1) address += static_cast<std::int8_t>(code[length++]);
  }

  int opcode;
  /// 0 for none, then 66, F3 and F2.
  int prefix;
  int reg;
  int rm;
  int vvvv;
  bool has_memory;
  int length = 5;
  std::uint8_t* address = nullptr;
  std::int64_t stride = 0;
};

void load_config(const std::uint8_t* config) {
  require(config[0] == 1, "the palette must be 1");
  for (int i = 1; i < 64; ++i) {
    const bool is_used = (i >= 16 && i < 32) || (i >= 48 && i < 56);
    require(is_used || config[i] == 0, "reserved bytes must be zero");
  }
  for (int i = 0; i < 8; ++i) {
    tiles[i] = {config[48 + i], config[16 + 2 * i] | config[17 + 2 * i] << 8, {}};
    require(tiles[i].rows <= 16 && tiles[i].row_bytes <= 64, "a tile is at most 16 x 64 bytes");
  }
}

/// TDPBSUD: the first factor is signed, and the second unsigned.
void multiply(Tile& sums, const Tile& a, const Tile& b) {
  require(&sums != &a && &sums != &b && &a != &b, "the three tiles must differ");
  require(sums.rows == a.rows && a.row_bytes == 4 * b.rows && sums.row_bytes == b.row_bytes,
          "the tiles' shapes must agree");
  for (int m = 0; m < sums.rows; ++m) {
    std::int32_t row[16];
    std::memcpy(row, sums.data[m], sizeof row);
    for (int k = 0; k < a.row_bytes - (is_faulty ? 1 : 0); ++k) {
      for (int n = 0; n < sums.row_bytes / 4; ++n) {
        row[n] += static_cast<std::int8_t>(a.data[m][k]) * b.data[k / 4][4 * n + k % 4];
      }
    }
    std::memcpy(sums.data[m], row, sizeof row);
  }
  ++product_count;
}

void execute(const Instruction& in) {
  constexpr int f3 = 2;
  constexpr int f2 = 3;
  if (in.opcode == 0x49 && in.prefix == 0 && in.has_memory) {
    load_config(in.address);
  } else if (in.opcode == 0x49 && in.prefix == 0) {
    for (Tile& tile : tiles) tile = {};
  } else if (in.opcode == 0x49 && in.prefix == f2) {
    std::memset(configured(in.reg).data, 0, sizeof Tile::data);
  } else if (in.opcode == 0x4b && in.prefix >= f3) {
    Tile& tile = configured(in.reg);
    for (int row = 0; row < tile.rows; ++row) {
      std::uint8_t* memory = in.address + row * in.stride;
      if (in.prefix == f2) std::memcpy(tile.data[row], memory, tile.row_bytes);
      if (in.prefix == f3) std::memcpy(memory, tile.data[row], tile.row_bytes);
    }
  } else {
    require(in.opcode == 0x5e && in.prefix == f3, "this instruction is not modelled");
    multiply(configured(in.reg), configured(in.rm), configured(in.vvvv));
  }
}

void on_illegal_instruction(int /*signal*/, siginfo_t* info, void* context) {
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const Instruction instruction{static_cast<const std::uint8_t*>(info->si_addr), registers};
  execute(instruction);
  registers[REG_RIP] += instruction.length;
}

}  // namespace

AmxModel::AmxModel(bool faulty) {
  is_faulty = faulty;
  product_count = 0;
  struct sigaction action{};
  action.sa_sigaction = on_illegal_instruction;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGILL, &action, &previous_);
}

AmxModel::~AmxModel() {
  sigaction(SIGILL, &previous_, nullptr);
}

std::int64_t AmxModel::products() {
  return product_count;
}

}  // namespace covey::testing
#endif
