#include "host/output/staging.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <set>
#include <utility>

#include "covey/error.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

// Held whenever a Staging makes, moves or removes a file.
std::mutex changing;
std::set<const Staging*> live;

}  // namespace

Staging::Staging(fs::path folder, const std::string& tag)
    : folder_(std::move(folder)), hidden_(folder_ / (".covey-partial" + tag)) {
  const std::scoped_lock guard{changing};
  try {
    open();
  } catch (const fs::filesystem_error& error) {
    remove_leftovers();
    throw_write_error(folder_, error.code());
  }
  live.insert(this);
}

Staging::~Staging() {
  const std::scoped_lock guard{changing};
  remove_leftovers();
  live.erase(this);
}

void Staging::open() {
  for (fs::path up = folder_; !up.empty() && !fs::exists(fs::symlink_status(up));
       up = up.parent_path()) {
    made_.push_back(up);
  }
  fs::create_directories(hidden_);
  const int descriptor = ::open(hidden_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0) throw fs::filesystem_error{"open", {errno, std::generic_category()}};
  // Any other failure means a file system without locks, where the run goes ahead unguarded.
  const bool is_held = ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  // A lock on a folder that its last holder has just removed would keep no one out.
  struct stat locked{};
  if (is_held || (::fstat(descriptor, &locked) == 0 && locked.st_nlink == 0)) {
    ::close(descriptor);
    throw ConfigError{{.place = folder_,
                       .cause = "another run is writing there",
                       .remedy = "wait for it, or give --out another place"}};
  }
  lock_ = descriptor;
  // Whatever is here was left by a process that was killed.
  for (const fs::directory_entry& stale : fs::directory_iterator{hidden_}) fs::remove(stale);
}

void Staging::remove_leftovers() const {
  std::error_code ignored;
  if (lock_ >= 0) {
    fs::remove_all(hidden_, ignored);
    ::close(lock_);
  }
  // Fails, as it should, for a folder that holds anything.
  for (const fs::path& folder : made_) ::rmdir(folder.c_str());
}

void Staging::add(const std::string& name, const std::function<void(OutputFile&)>& write) {
  std::unique_lock guard{changing};
  OutputFile file{hidden_ / name, folder_ / name};
  guard.unlock();
  write(file);
  file.close();
  names_.push_back(name);
}

void Staging::add(const std::string& name, std::string_view bytes) {
  add(name, [&](OutputFile& file) { file.write(bytes); });
}

void Staging::commit(const std::vector<std::string>& replaced) {
  const std::scoped_lock guard{changing};
  try {
    for (const std::string& name : replaced) fs::remove(folder_ / name);
    for (const std::string& name : names_) fs::rename(hidden_ / name, folder_ / name);
  } catch (const fs::filesystem_error& error) {
    throw_write_error(folder_, error.code());
  }
}

void Staging::abandon_all() {
  changing.lock();
  for (const Staging* staging : live) staging->remove_leftovers();
}

}  // namespace covey
