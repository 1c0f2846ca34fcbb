#include "source/store/shared_file.hpp"

#include <mutex>
#include <utility>
#include <vector>

#include "base/scratch.hpp"
#include "classfile/constant_pool.hpp"
#include "source/jar/inflater.hpp"
#include "source/store/class_store.hpp"

namespace classload::vm {
namespace {

/// A ClassFile that owns its bytes and the entries of its pool.
struct InflatedFile : ClassFile {
  InflatedFile(const ClassOutline& outline, Bytes content, std::span<const PoolEntry> located)
      : ClassFile{outline, std::move(content), {}}, entries(located) {
    pool = ConstantPool(bytes.data(), located);
  }

  Block entries;
};

std::shared_ptr<const ClassFile> makeInflated(const ClassOutline& outline, Bytes bytes,
                                              std::span<const PoolEntry> entries) {
  return std::allocate_shared<InflatedFile>(PoolAllocator<InflatedFile>(), outline, std::move(bytes), entries);
}

/// These bytes have been parsed before, so nothing can be wrong with them.
std::shared_ptr<const ClassFile> locateAgain(const ClassOutline& outline, Bytes bytes) {
  constexpr std::size_t kMagicAndVersion = 8;
  Cursor in(bytes.span());
  in.take(kMagicAndVersion);
  std::vector<PoolEntry> entries(in.u2());
  locateConstants(in, entries);
  return makeInflated(outline, std::move(bytes), entries);
}

/// For an outline whose tables are the caller's own copies, which no other thread can see yet.
template <class Visit>
void changeEachMember(const ClassOutline& outline, Visit visit) {
  for (const FieldInfo& field : outline.fields) visit(const_cast<FieldInfo&>(field));
  for (const MethodInfo& method : outline.methods) visit(const_cast<MethodInfo&>(method));
}

bool areSame(const Bytes& one, const Bytes& other) {
  return one.size() == other.size() && (one.data() == other.data() || one == other);
}

}  // namespace

SharedFile::SharedFile(ClassStore& store, const ClassFile& parsed, FileContent content, Rules rules)
    : store_(store),
      outline_(parsed),  // NOLINT(cppcoreguidelines-slicing): only the outline is wanted
      tables_(outline_.interfaces, outline_.fields, outline_.methods, outline_.bootstrapMethodsAt),
      size_(static_cast<std::uint32_t>(content.bytes.size())),
      crc_(content.crc),
      rules_(rules),
      inflated_(makeInflated(outline_, std::move(content.bytes), parsed.pool.entries())) {
  if (!content.deflated.empty() && content.deflated.size() < size_) {
    deflated_ = std::move(content.deflated);
    copySymbols(parsed);
  } else if (inflated_->bytes.data() != parsed.bytes.data()) {
    moveSymbols(parsed, inflated_->bytes);
  }
}

// Each constant is copied once, however many members use it, so the copies are never larger than the file.
void SharedFile::copySymbols(const ClassFile& parsed) {
  constexpr std::uint32_t kUnused = UINT32_MAX;
  Scratch<4096> scratch;
  std::pmr::vector<std::uint32_t> places(parsed.pool.size(), kUnused, scratch.memory());
  std::size_t bytes = 0;
  changeEachMember(outline_, [&](const auto& member) {
    for (const std::uint16_t index : symbolIndexesOf(member, parsed.bytes.data())) {
      if (places[index] != kUnused) continue;
      places[index] = static_cast<std::uint32_t>(bytes);
      bytes += Symbol::bytesFor(parsed.pool.utf8(index));
    }
  });
  symbols_ = makePooledBytes(bytes);
  auto* const room = reinterpret_cast<std::uint8_t*>(symbols_.get());
  std::size_t filled = 0;
  const auto copyOf = [&](std::uint16_t index) {
    if (places[index] == filled) filled += Symbol::bytesFor(Symbol::store(parsed.pool.utf8(index), room + filled));
    return Symbol(room + places[index]);
  };
  changeEachMember(outline_, [&](auto& member) {
    const auto [name, descriptor] = symbolIndexesOf(member, parsed.bytes.data());
    member.name = copyOf(name);
    member.descriptor = copyOf(descriptor);
  });
}

void SharedFile::moveSymbols(const ClassFile& parsed, const Bytes& bytes) {
  const auto moved = [&](Symbol symbol) { return Symbol(bytes.data() + (symbol.stored() - parsed.bytes.data())); };
  changeEachMember(outline_, [&](auto& member) {
    member.name = moved(member.name);
    member.descriptor = moved(member.descriptor);
  });
}

FileContent SharedFile::copies() const {
  const std::lock_guard guard(lock_);
  return {inflated_ ? inflated_->bytes : Bytes(), deflated_, crc_};
}

bool SharedFile::holds(const FileContent& content) {
  const FileContent own = copies();
  if (!own.deflated.empty() && areSame(own.deflated, content.deflated)) return true;
  return areSame(own.bytes.empty() ? borrow()->bytes : own.bytes, content.bytes);
}

std::size_t SharedFile::bytes() const {
  constexpr std::size_t kOverhead = 1024;  // this object, and the heads and slack of its allocations
  constexpr std::size_t kPerMember = 40;   // its rows in the outline and in `code_`
  return kOverhead + (outline_.fields.size() + outline_.methods.size()) * kPerMember + symbols_.get_deleter().bytes +
         deflated_.size() + (inflated_ ? size_ + inflated_->pool.entries().size_bytes() : 0) +
         (verdict_ ? verdict_->bytes() : 0) + codeBytes_;
}

std::shared_ptr<const ClassFile> SharedFile::borrow(const Bytes& sameBytes) {
  std::unique_lock lock(lock_);
  if (inflated_) return inflated_;
  const Bytes deflated = deflated_;
  lock.unlock();
  const std::shared_ptr<const ClassFile> made =
      locateAgain(outline_, sameBytes.empty() ? Inflater().inflate(deflated.span(), size_).value() : sameBytes);
  lock.lock();
  if (!inflated_) inflated_ = made;
  return inflated_;
}

const ClassFile& SharedFile::keepWhole() {
  std::shared_ptr<const ClassFile> borrowed = borrow();
  const std::lock_guard guard(lock_);
  if (!inflated_) inflated_ = std::move(borrowed);
  isWhole_ = true;
  return *inflated_;
}

void SharedFile::dropDeflated() {
  const std::lock_guard guard(lock_);
  if (inflated_) deflated_ = {};
}

void SharedFile::putAway() {
  const std::lock_guard guard(lock_);
  if (!isWhole_ && !deflated_.empty()) inflated_.reset();
}

std::shared_ptr<const Derived> SharedFile::verdict() const {
  const std::lock_guard guard(lock_);
  return verdict_;
}

void SharedFile::setVerdict(std::shared_ptr<const Derived> verdict) {
  const std::lock_guard guard(lock_);
  verdict_.swap(verdict);
}

const Derived* SharedFile::code(const MethodInfo& method) const {
  const std::lock_guard guard(lock_);
  return code_.empty() ? nullptr : code_[positionOf(method)].get();
}

const Derived& SharedFile::addCode(const MethodInfo& method, std::unique_ptr<const Derived>& code) {
  const std::lock_guard guard(lock_);
  if (code_.empty()) code_.resize(outline_.methods.size());
  std::unique_ptr<const Derived>& kept = code_[positionOf(method)];
  if (!kept) {
    kept = std::move(code);
    codeBytes_ += kept->bytes();
  }
  return *kept;
}

}  // namespace classload::vm
