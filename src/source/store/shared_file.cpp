#include "source/store/shared_file.hpp"

#include <mutex>
#include <utility>
#include <vector>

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

/// These bytes have been parsed before, so nothing can be wrong with them.
std::shared_ptr<const ClassFile> locateAgain(const ClassOutline& outline, Bytes bytes) {
  constexpr std::size_t kMagicAndVersion = 8;
  Cursor in(bytes.span());
  in.take(kMagicAndVersion);
  std::vector<PoolEntry> entries(in.u2());
  locateConstants(in, entries);
  return std::make_shared<InflatedFile>(outline, std::move(bytes), entries);
}

template <class Visit>
void forEachSymbol(const ClassOutline& outline, Visit visit) {
  for (const FieldInfo& field : outline.fields) {
    visit(field.name);
    visit(field.descriptor);
  }
  for (const MethodInfo& method : outline.methods) {
    visit(method.name);
    visit(method.descriptor);
  }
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
      inflated_(std::make_shared<InflatedFile>(outline_, std::move(content.bytes), parsed.pool.entries())) {
  if (content.deflated.size() < size_) deflated_ = std::move(content.deflated);
  SymbolCounter counter(store_.symbols());
  forEachSymbol(outline_, [&](Symbol symbol) { counter.hold(symbol); });
}

SharedFile::~SharedFile() {
  SymbolCounter counter(store_.symbols());
  forEachSymbol(outline_, [&](Symbol symbol) { counter.release(symbol); });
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
  constexpr std::size_t kPerMember = 96;   // its row in the outline, and its share of the symbols
  return kOverhead + (outline_.fields.size() + outline_.methods.size()) * kPerMember + deflated_.size() +
         (inflated_ ? size_ + inflated_->pool.entries().size_bytes() : 0) + (verdict_ ? verdict_->bytes() : 0) +
         codeBytes_;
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
  return code_ ? code_[positionOf(method)].get() : nullptr;
}

const Derived& SharedFile::addCode(const MethodInfo& method, std::unique_ptr<const Derived>& code) {
  const std::lock_guard guard(lock_);
  if (!code_) code_ = std::make_unique<std::unique_ptr<const Derived>[]>(outline_.methods.size());
  std::unique_ptr<const Derived>& kept = code_[positionOf(method)];
  if (!kept) {
    kept = std::move(code);
    codeBytes_ += kept->bytes();
  }
  return *kept;
}

}  // namespace classload::vm
