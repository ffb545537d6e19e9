#include "host/sweep/journal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "covey/error.hpp"
#include "host/io/input_file.hpp"
#include "host/output/cells.hpp"
#include "host/output/json.hpp"
#include "host/output/output_file.hpp"

namespace covey {
namespace {

constexpr std::string_view file_mark = "\x89SWEEP\r\n";
constexpr std::uint64_t format_version = 1;
constexpr std::size_t head_bytes = file_mark.size() + sizeof format_version;
/// Records start at multiples of this, so that a reader finds the next after a torn one.
constexpr std::size_t word = 8;

struct Frame {
  std::array<char, word> mark{'\x89', 'R', 'E', 'C', 'O', 'R', 'D', '\n'};
  /// Of all that follows it in the record.
  std::uint64_t checksum = 0;
  Digest key{};
  std::uint32_t text_bytes = 0;
  std::uint32_t history_entries = 0;
};

static_assert(sizeof(Frame) == 40 && sizeof(HistoryEntry) == 32, "these are stored as they lie");

std::uint64_t checksum_of(std::string_view record) {
  return digest_of(record.substr(offsetof(Frame, key)))[1];
}

std::size_t whole_words(std::size_t bytes) {
  return (bytes + word - 1) / word * word;
}

template <class Record, class Visit>
void for_each_field(Record& record, Visit visit) {
  visit("objective", record.objective);
  visit("objective_name", record.objective_name);
  visit("objective_before_polish", record.objective_before_polish);
  visit("common_objective", record.common_objective);
  visit("common_objective_name", record.common_objective_name);
  visit("clusters", record.clusters);
  visit("iterations", record.iterations);
  visit("evaluations", record.evaluations);
  visit("converged", record.converged);
  visit("device", record.device);
  visit("seconds", record.seconds);
  visit("warnings", record.warnings);
}

std::string encode(const Digest& key, const RunRecord& record) {
  Json fields{{"scores", Json::object()}};
  for_each_field(record, [&](const char* name, const auto& field) { fields[name] = field; });
  for (const auto& [name, value] : record.scores) fields["scores"][name] = value;
  std::string text = one_line_json(fields);
  text.resize(whole_words(text.size()), ' ');

  std::string bytes;
  append_bytes(bytes, Frame{.key = key,
                            .text_bytes = static_cast<std::uint32_t>(text.size()),
                            .history_entries = static_cast<std::uint32_t>(record.history.size())});
  bytes.append(text).append(bytes_of(record.history));
  const std::uint64_t checksum = checksum_of(bytes);
  std::memcpy(&bytes[offsetof(Frame, checksum)], &checksum, sizeof checksum);
  return bytes;
}

RunRecord decode(std::string_view text) {
  const Json fields = Json::parse(text);
  RunRecord record;
  for_each_field(record, [&](const char* name, auto& field) {
    if (!fields.at(name).is_null()) fields.at(name).get_to(field);
  });
  for (const auto& [name, value] : fields.at("scores").items()) {
    record.scores.emplace_back(name, value.is_null() ? no_value : value.get<double>());
  }
  return record;
}

void check_head(std::string_view bytes, const std::filesystem::path& file) {
  std::uint64_t version = 0;
  std::memcpy(&version, &bytes[file_mark.size()], sizeof version);
  const bool is_journal = bytes.starts_with(file_mark);
  if (is_journal && version == format_version) return;
  throw ConfigError{{
      .place = file,
      .cause = is_journal ? fmt::format("it has format {}, and this covey reads format {}", version,
                                        format_version)
                          : "this is not the journal of a sweep",
      .remedy = std::string{is_journal ? "upgrade covey, " : ""} +
                "give --out another folder, or start afresh with --overwrite",
  }};
}

[[noreturn]] void throw_failed(const std::filesystem::path& file, int error) {
  throw_write_error(file, {error, std::generic_category()});
}

}  // namespace

double RunRecord::value_of(std::string_view name) const {
  if (name == "common_objective") return common_objective;
  if (name == "evaluations") return static_cast<double>(evaluations);
  if (name == "seconds") return seconds;
  const auto score = std::ranges::find(scores, name, &std::pair<std::string, double>::first);
  return score == scores.end() ? no_value : score->second;
}

StoredRuns::StoredRuns(const std::filesystem::path& file) {
  std::error_code missing;
  if (std::filesystem::file_size(file, missing) < head_bytes || missing) return;
  const InputFile input{file};
  check_head(input.read(0, head_bytes).append(head_bytes, '\0'), file);
  mapping_ = input.map();
  const std::string_view bytes(static_cast<const char*>(mapping_.get()), input.size());
  for (std::size_t at = head_bytes; at + sizeof(Frame) <= bytes.size();) {
    at += std::max(word, read_record(bytes.substr(at)));
  }
}

std::size_t StoredRuns::read_record(std::string_view bytes) {
  Frame frame;
  std::memcpy(&frame, bytes.data(), sizeof frame);
  const std::size_t history_at = sizeof frame + frame.text_bytes;
  const std::size_t size = history_at + frame.history_entries * sizeof(HistoryEntry);
  if (frame.mark != Frame{}.mark || size > bytes.size() || history_at % word != 0 ||
      checksum_of(bytes.substr(0, size)) != frame.checksum) {
    return 0;
  }
  RunRecord record = decode(bytes.substr(sizeof frame, frame.text_bytes));
  record.history = {reinterpret_cast<const HistoryEntry*>(bytes.data() + history_at),
                    frame.history_entries};
  records_.try_emplace(frame.key, std::move(record));
  return size;
}

const RunRecord* StoredRuns::find(const Digest& key) const {
  const auto found = records_.find(key);
  return found == records_.end() ? nullptr : &found->second;
}

Journal::Journal(std::filesystem::path file, bool afresh) : file_(std::move(file)) {
  // Removed rather than cut short, since a dry run may have it mapped.
  if (afresh) ::unlink(file_.c_str());
  descriptor_ = ::open(file_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor_ < 0) throw_failed(file_, errno);
  const std::int64_t size = ::lseek(descriptor_, 0, SEEK_END);
  if (std::cmp_greater_equal(size, head_bytes)) end_ = static_cast<std::int64_t>(whole_words(size));
}

Journal::~Journal() {
  ::close(descriptor_);
}

void Journal::append(const Digest& key, const RunRecord& record) {
  const std::string bytes = encode(key, record);
  const std::scoped_lock guard{writing_};
  if (end_ == 0) {
    std::string head{file_mark};
    append_bytes(head, format_version);
    write(head);
  }
  write(bytes);
}

// After a failure the end stays where it was, so a later record covers the torn one.
void Journal::write(std::string_view bytes) {
  for (std::int64_t done = 0; done < std::ssize(bytes);) {
    const ssize_t written = ::pwrite(descriptor_, &bytes[done], bytes.size() - done, end_ + done);
    if (written < 0 && errno != EINTR) throw_failed(file_, errno);
    done += std::max<ssize_t>(written, 0);
  }
  end_ += std::ssize(bytes);
}

void Journal::sync() const {
  // EINVAL comes from a file system that cannot sync.
  if (::fdatasync(descriptor_) != 0 && errno != EINVAL) throw_failed(file_, errno);
}

}  // namespace covey
