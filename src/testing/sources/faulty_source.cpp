#include <classload/errors.hpp>
#include <classload/testing/sources.hpp>

#include <algorithm>
#include <chrono>

#include "base/text.hpp"

namespace classload::testing {
namespace {

constexpr std::chrono::minutes kPatience{1};

}  // namespace

FaultySource::FaultySource(std::shared_ptr<const ByteSource> inner) : inner_(std::move(inner)) {
  if (!inner_) throw Error("a FaultySource needs a source to read from, and was given null");
}

void FaultySource::failOn(std::string path, std::string reason) {
  const std::lock_guard lock(mutex_);
  failures_.insert_or_assign(std::move(path), std::move(reason));
}

void FaultySource::blockOn(std::string path) {
  const std::lock_guard lock(mutex_);
  blocked_.insert(std::move(path));
}

void FaultySource::awaitBlocked(std::size_t readers) const {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, kPatience, [&] { return waiting_ >= readers; })) {
    throw Error(vm::concat("after a minute, ", waiting_, " of ", readers, " threads are waiting in ", location()));
  }
}

void FaultySource::release() {
  const std::lock_guard lock(mutex_);
  blocked_.clear();
  waiting_ = 0;
  ++releases_;
  changed_.notify_all();
}

void FaultySource::repair() {
  const std::lock_guard lock(mutex_);
  failures_.clear();
}

std::vector<std::string> FaultySource::reads() const {
  const std::lock_guard lock(mutex_);
  return reads_;
}

std::size_t FaultySource::readCount(std::string_view path) const {
  const std::lock_guard lock(mutex_);
  return static_cast<std::size_t>(std::count(reads_.begin(), reads_.end(), path));
}

std::optional<Bytes> FaultySource::read(std::string_view path) const {
  std::unique_lock lock(mutex_);
  reads_.emplace_back(path);
  if (blocked_.contains(path)) {
    ++waiting_;
    changed_.notify_all();
    if (!changed_.wait_for(lock, kPatience, [this, before = releases_] { return releases_ != before; })) {
      --waiting_;
      throw SourceError(vm::concat("the read of ", path, " from ", location(), " was not released within a minute"));
    }
  }
  if (const auto failure = failures_.find(path); failure != failures_.end()) {
    throw SourceError(vm::concat("cannot read ", path, " from ", location(), ": ", failure->second));
  }
  lock.unlock();
  return inner_->read(path);
}

}  // namespace classload::testing
