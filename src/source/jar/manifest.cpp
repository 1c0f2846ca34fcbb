#include "source/jar/manifest.hpp"

#include <classload/sources.hpp>

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "source/jar/encrypted_jar.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kLongestLine = 511;  // without its ending
constexpr std::size_t kLongestName = 70;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool isAttributeName(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && std::all_of(name.begin(), name.end(), [](char letter) {
    return isAsciiLetter(letter) || isAsciiDigit(letter) || letter == '-' || letter == '_';
  });
}

/// Reads the sections of the JAR File Specification, one after another.
class SectionReader {
 public:
  SectionReader(std::string_view text, std::string_view location) : rest_(text), location_(location) {
    if (rest_.starts_with(kByteOrderMark)) rest_.remove_prefix(kByteOrderMark.size());
  }

  /// Passes over blank lines. False at the end.
  bool findSection() {
    while (rest_.starts_with('\n') || rest_.starts_with('\r')) nextLine();
    return !rest_.empty();
  }

  Manifest::Section readSection(bool named) {
    Manifest::Section section;
    const std::string_view start = rest_;
    for (std::optional<std::string_view> line = nextLine(); line && !line->empty(); line = nextLine()) {
      if (line->starts_with(' ')) fail("a line starts with a space, but continues no other");
      const std::size_t colon = line->find(':');
      if (colon == std::string_view::npos || !line->substr(colon).starts_with(": ")) {
        fail("expected a name, a colon and a space");
      }
      const std::string_view name = line->substr(0, colon);
      if (!isAttributeName(name)) fail("a name has 1 to 70 letters, digits, '-' and '_', and nothing else");
      if (named && section.attributes.empty() && !equalsIgnoringCase(name, "Name")) {
        fail("after a blank line, a section must start with \"Name: \"");
      }
      std::string value(line->substr(colon + 2));
      if (appendContinuations(value)) section.attributes.emplace_back(name, std::move(value));
    }
    section.texts.push_back(start.substr(0, start.size() - rest_.size()));
    return section;
  }

 private:
  /// Nullopt at the end. As in the JDK, a last line with no ending does not count.
  std::optional<std::string_view> nextLine() {
    const auto isEnding = [](char letter) { return letter == '\n' || letter == '\r'; };
    const std::string_view line(rest_.begin(), std::find_if(rest_.begin(), rest_.end(), isEnding));
    ++lineNumber_;
    if (line.size() > kLongestLine) fail("the line is over 511 bytes long");
    rest_.remove_prefix(line.size());
    if (rest_.empty()) return std::nullopt;
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    return line;
  }

  /// False if the value's last line has no ending.
  bool appendContinuations(std::string& value) {
    while (rest_.starts_with(' ')) {
      const std::optional<std::string_view> line = nextLine();
      if (!line) return false;
      value += line->substr(1);
    }
    return true;
  }

  [[noreturn]] void fail(std::string_view reason) const {
    throw SourceError(concat("the manifest of ", location_, " is malformed at line ", lineNumber_, ": ", reason));
  }

  std::string_view rest_;
  std::string_view location_;
  std::size_t lineNumber_ = 0;
};

template <class Item>
void moveAppend(std::vector<Item>& to, std::vector<Item>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

std::optional<std::string_view> Manifest::Section::get(std::string_view name) const {
  for (auto attribute = attributes.rbegin(); attribute != attributes.rend(); ++attribute) {
    if (equalsIgnoringCase(attribute->first, name)) return attribute->second;
  }
  return std::nullopt;
}

Manifest::Manifest(Bytes content, std::string_view location) : content_(std::move(content)) {
  SectionReader reader(content_.text(), location);
  main_ = reader.readSection(false);
  while (reader.findSection()) {
    Section section = reader.readSection(true);
    if (section.attributes.empty()) continue;
    Section& merged = sections_[section.attributes.front().second];
    moveAppend(merged.attributes, section.attributes);
    moveAppend(merged.texts, section.texts);
  }
}

std::optional<Bytes> Manifest::contentIn(const ByteSource& source, const std::vector<std::string>& files) {
  const auto found = std::find_if(files.rbegin(), files.rend(),
                                  [](const std::string& name) { return equalsIgnoringCase(name, kManifestPath); });
  return found == files.rend() ? std::nullopt : source.read(*found);
}

std::shared_ptr<const Manifest> Manifest::of(const ByteSource& source) {
  if (source.read(kEncryptionHeaderPath)) throw UnusableLocation(source.location(), kNoKeyGiven);
  std::optional<Bytes> content = source.read(kManifestPath);
  return content ? std::make_shared<Manifest>(std::move(*content), source.location()) : nullptr;
}

std::optional<std::string_view> Manifest::packageAttribute(std::string_view package, std::string_view name) const {
  if (!sections_.empty()) {
    const auto section = sections_.find(concat(package, '/'));
    if (section != sections_.end()) {
      if (const std::optional<std::string_view> value = section->second.get(name)) return value;
    }
  }
  return main_.get(name);
}

bool Manifest::seals(std::string_view package) const {
  return equalsIgnoringCase(packageAttribute(package, "Sealed").value_or(""), "true");
}

bool Manifest::isMultiRelease() const { return equalsIgnoringCase(main_.get("Multi-Release").value_or(""), "true"); }

std::string Manifest::mainClass() const { return std::string(trimmed(main_.get("Main-Class").value_or(""))); }

std::vector<std::string> Manifest::classPath() const {
  std::vector<std::string> urls;
  for (const std::string_view url : splitAtAny(main_.get("Class-Path").value_or(""), kBlanks)) {
    if (!url.empty()) urls.emplace_back(url);
  }
  return urls;
}

}  // namespace classload::vm
