#include "classfile/editor/relocator.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <map>

#include "base/ascii.hpp"
#include "classfile/constant_pool_writer.hpp"
#include "classfile/editor/string_switches.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/names.hpp"

namespace classload::vm {
namespace {

/// From Java 9 on, `"a.b" + name` is one constant with this in the place of `name`.
constexpr char kConcatenatedValue = '\1';

std::string checkedPackage(const std::string& name, Relocator::Encoding encoding) {
  const std::string internal = internalName(name);
  if (name.starts_with('[') || !isValidClassName(std::string_view(internal)) || internal.starts_with('/') ||
      internal.ends_with('/') || name.find('*') != std::string::npos) {
    throw Error(concat("cannot relocate: \"", name, "\" is not the name of a package"));
  }
  return encoding == Relocator::Encoding::Utf8 ? slashed(name) : internal;
}

std::optional<std::string> withPrefix(std::string_view prefix, const std::optional<std::string>& rest) {
  return rest ? std::optional(concat(prefix, *rest)) : std::nullopt;
}

/// Code that generates classes joins descriptors and signatures from such pieces as "(La/B;" and "I)La/B;".
bool isPieceOfSignature(std::string_view text) {
  constexpr std::string_view kBetweenClasses = "()[BCDFIJSZV<>;*+-\1";
  if (text.find('.') != std::string_view::npos || text.find_first_of(kBlanks) != std::string_view::npos) return false;
  bool namesClass = false;
  for (std::size_t at = 0; (at = text.find_first_not_of(kBetweenClasses, at)) != std::string_view::npos;) {
    if (text[at] != 'L' && text[at] != 'T') return false;
    namesClass = namesClass || text[at] == 'L';
    at = text.find_first_of(";<", at);
    if (at == std::string_view::npos) return false;
  }
  return namesClass;
}

void writeUtf8(ByteWriter& out, std::string_view text) {
  out.u1(static_cast<std::uint8_t>(Tag::Utf8)).count(text.size(), "bytes in one string");
  out.append({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

/// What becomes of one Utf8 constant in each role that it has.
using TextByRole = std::map<TextRole, std::optional<std::string>>;

}  // namespace

Relocator::Relocator(const Relocation& relocation, Encoding encoding) : changesStrings_(relocation.changesStrings) {
  for (const auto& [from, to] : relocation.moves) {
    const Relocation::Move move{checkedPackage(from, encoding), checkedPackage(to, encoding)};
    if (!slashedMoves_.emplace(move.from, move.to).second) {
      throw Error(concat("cannot relocate: two moves start from ", from));
    }
    dottedMoves_.emplace(dotted(move.from), dotted(move.to));
    longestFrom_ = std::max(longestFrom_, move.from.size());
  }
}

std::optional<std::string> Relocator::moved(std::string_view name, char separator, bool mayBePackage) const {
  const Moves& moves = separator == '/' ? slashedMoves_ : dottedMoves_;
  const char* const letters = name.data();
  for (std::size_t size = std::min(name.size(), longestFrom_); size > 0; --size) {
    const bool endsHere = size == name.size() || letters[size] == kConcatenatedValue;
    if (!(endsHere ? mayBePackage : letters[size] == separator)) continue;
    const auto move = moves.find(name.substr(0, size));
    if (move == moves.end()) continue;
    return move->first == move->second ? std::nullopt : std::optional(concat(move->second, name.substr(size)));
  }
  return std::nullopt;
}

std::optional<std::string> Relocator::resource(std::string_view path) const {
  if (path.starts_with(kServiceFilesFolder)) {
    return withPrefix(kServiceFilesFolder, dottedName(path.substr(kServiceFilesFolder.size())));
  }
  if (path.find('/') != std::string_view::npos) return slashedName(path);
  // A string such as "a.b.properties" cannot be told from the name of a class, so the file follows the string.
  const bool followsStrings = changesStrings_ && !path.ends_with(".class") && path.find(' ') == std::string_view::npos;
  return followsStrings ? dottedName(path) : std::nullopt;
}

std::optional<std::string> Relocator::classNames(std::string_view text, TextRole role) const {
  std::string changed;
  std::size_t copied = 0;
  for (const std::string_view name : classNamesIn(text, role)) {
    const std::optional<std::string> newName = slashedName(name);
    if (!newName) continue;
    const auto start = static_cast<std::size_t>(name.data() - text.data());
    changed.append(text.substr(copied, start - copied)).append(*newName);
    copied = start + name.size();
  }
  if (copied == 0) return std::nullopt;
  return changed.append(text.substr(copied));
}

std::optional<std::string> Relocator::string(std::string_view text) const {
  if (isValidFieldDescriptor(text) || isValidMethodDescriptor(text)) return classNames(text, TextRole::Descriptor);
  if (isPieceOfSignature(text)) return classNames(text, TextRole::Signature);
  if (text.starts_with('[') && text.ends_with(';')) {  // an array, as Class.forName takes it
    const std::size_t start = text.find_first_not_of('[') + 1;
    return text[start - 1] == 'L' ? withPrefix(text.substr(0, start), dottedName(text.substr(start))) : std::nullopt;
  }
  // A single word is too likely to be meant as a word, and text with blanks as a message.
  if (text.find('/') == std::string_view::npos) {
    const bool isName =
        text.find('.') != std::string_view::npos && text.find_first_of(kBlanks) == std::string_view::npos;
    return isName ? moved(text, '.', true) : std::nullopt;
  }
  const std::string_view root = text.substr(0, text.starts_with('/') ? 1 : 0);
  const std::string_view path = text.substr(root.size());
  const bool isInFolder = path.find('/') != std::string_view::npos && !path.starts_with(kServiceFilesFolder);
  return withPrefix(root, isInFolder ? moved(path, '/', true) : resource(path));
}

std::optional<std::string> Relocator::text(std::string_view text, TextRole role) const {
  switch (role) {
    case TextRole::Other: return std::nullopt;
    case TextRole::PackageName: return moved(text, '/', true);
    case TextRole::String: return changesStrings_ ? string(text) : std::nullopt;
    default: return classNames(text, role);
  }
}

Bytes Relocator::classFile(const RawClass& file) const {
  const auto willChange = [this](std::string_view constant) { return text(constant, TextRole::String).has_value(); };
  const std::optional<Bytes> prepared = file.reportingFaults([&] { return withSwitchesPreparedFor(file, willChange); });
  return prepared ? withTextsChanged(RawClass(*prepared)) : withTextsChanged(file);
}

Bytes Relocator::withTextsChanged(const RawClass& file) const {
  const ConstantPool pool = file.pool();
  const TextUses found = file.reportingFaults([&] { return findTextUses(file); });
  std::vector<TextByRole> texts(pool.size());
  for (const TextUse& use : found.uses) {
    const auto [entry, isNew] = texts[use.index].try_emplace(use.role);
    if (isNew) entry->second = text(pool.utf8(use.index), use.role);
  }

  // A constant changes in place if all its uses agree. Otherwise it stays, and the uses that change get a new one.
  const auto changesInPlace = [&](std::size_t index) {
    const TextByRole& roles = texts[index];
    return found.isComplete && !roles.empty() && std::ranges::all_of(roles, [&](const auto& role) {
             return role.second && role.second == roles.begin()->second;
           });
  };
  std::vector<std::uint8_t> patched(file.bytes.begin(), file.bytes.end());
  std::map<std::string_view, std::size_t> addedIndexes;
  ByteWriter added;
  for (const TextUse& use : found.uses) {
    const std::optional<std::string>& changed = texts[use.index][use.role];
    if (!changed || changesInPlace(use.index)) continue;
    const auto [entry, isNew] = addedIndexes.try_emplace(*changed, pool.size() + addedIndexes.size());
    if (isNew) writeUtf8(added, *changed);
    std::ranges::copy(ByteWriter().u2(entry->second).span(), &patched[use.offset]);
  }

  constexpr std::size_t kPoolCountAt = 8;
  const ByteSpan old = patched;
  ByteWriter out;
  out.append(old.first(kPoolCountAt)).count(pool.size() + addedIndexes.size(), "constant pool slots");
  std::size_t copied = out.size();
  for (std::size_t index = 1; index < pool.size(); ++index) {
    if (!changesInPlace(index)) continue;
    writeUtf8(out.append(old.subspan(copied, pool.offsetOf(index) - copied)), *texts[index].begin()->second);
    copied = pool.offsetOf(index) + 3 + pool.utf8(index).size();
  }
  out.append(old.subspan(copied, file.poolEnd - copied)).append(added.span()).append(old.subspan(file.poolEnd));
  return std::move(out.bytes());
}

}  // namespace classload::vm
