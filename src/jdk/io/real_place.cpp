#include "jdk/io/real_place.hpp"

#include <boost/filesystem/operations.hpp>
#include <deque>

namespace classload::vm {

std::string realPlaceOf(const std::string& path, os::LastLink last) {
  namespace fs = boost::filesystem;
  constexpr int kMostLinks = 40;  // as in Linux
  boost::system::error_code error;
  fs::path place = path.starts_with('/') ? fs::path("/") : fs::current_path(error);
  if (error) return {};
  const fs::path given(path);
  std::deque<fs::path> ahead(given.begin(), given.end());
  for (int links = 0; !ahead.empty();) {
    const fs::path name = std::move(ahead.front());
    ahead.pop_front();
    if (name.has_root_directory()) {
      place = "/";
    } else if (name == "..") {
      if (place != "/") place = place.parent_path();
    } else if (!name.empty() && name != ".") {
      const fs::path target = fs::read_symlink(place / name, error);
      if (error == boost::system::errc::filename_too_long) return {};
      if (error || (ahead.empty() && last == os::LastLink::Keep)) {
        place /= name;
      } else {
        if (++links > kMostLinks) return {};
        ahead.insert(ahead.begin(), target.begin(), target.end());
      }
    }
  }
  return place.string();
}

}  // namespace classload::vm
