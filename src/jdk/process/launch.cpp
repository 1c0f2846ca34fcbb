// java.lang.ProcessImpl: starting a child with its arguments, environment and standard streams.

#include "jdk/io/environment.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/jdk.hpp"
#include "jdk/process/child_processes.hpp"
#include "jdk/process/output_relay.hpp"
#include "jdk/process/process_natives.hpp"
#include "jdk/process/program_search.hpp"
#include "model/plugin_state.hpp"
#include "os/net/readiness.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

/// Where the JDK asks for a pipe, and where it gets none.
constexpr std::int32_t kNoJavaDescriptor = -1;

/// The first `count` texts of a byte[], in which each ends with a NUL.
std::vector<std::string> textsInBlock(Ref block, std::int32_t count) {
  const std::span<const char> bytes = requireNonNull(block)->elements<char>();
  const std::string_view all(bytes.data(), bytes.size());
  std::vector<std::string> texts;
  for (std::size_t at = 0; std::ssize(texts) < count && at < all.size(); at += texts.back().size() + 1) {
    texts.emplace_back(all.substr(at, all.find('\0', at) - at));
  }
  return texts;
}

std::string textInBlock(Ref block) {
  const std::vector<std::string> texts = textsInBlock(block, 1);
  return texts.empty() ? std::string() : texts.front();
}

std::vector<std::string> inheritedVariables(const Thread& thread) {
  std::vector<std::string> variables;
  for (const auto& [name, value] : visibleVariables(permissionsOf(thread))) variables.push_back(name + '=' + value);
  return variables;
}

/// Prepares the standard streams of one child. Unless handOver() is called, it closes Java's ends of the pipes again.
class ChildStreams {
 public:
  ChildStreams(Thread& thread, ChildProcess& child) : thread_(thread), child_(child) {}
  ChildStreams(const ChildStreams&) = delete;
  ChildStreams& operator=(const ChildStreams&) = delete;
  ~ChildStreams() {
    for (const std::int32_t each : javaEnds_) OpenFiles::of(thread_).close(thread_, each);
  }

  /// The system's descriptor for the child's stream of that number. `wanted` is a Java descriptor.
  int connect(std::size_t stream, std::int32_t wanted) {
    if (wanted == kNoJavaDescriptor) return pipeToJava(stream);
    if (wanted == 0) return inheritedInput();
    return isStandardDescriptor(wanted) ? inheritedOutput(wanted) : redirection(wanted);
  }

  void handOver(std::span<std::int32_t> into) {
    for (std::size_t index = 0; index < javaEnds_.size(); ++index) {
      into[index] = std::exchange(javaEnds_[index], kNoJavaDescriptor);
    }
  }

 private:
  int orLaunchFailure(os::Result result) const {
    if (result < 0) throwLaunchFailure(thread_, result);
    return static_cast<int>(result);
  }

  /// Returns our end, which does not block. The child's is the last of `childEnds_`.
  os::Descriptor openPipe(bool isInput) {
    os::Answer<std::array<os::Descriptor, 2>> pipe = os::openNonBlockingPipe();
    orLaunchFailure(pipe.result);
    auto& [reading, writing] = pipe.value;
    childEnds_.push_back(std::move(isInput ? reading : writing));
    os::setWaits(childEnds_.back().get(), true);
    return std::move(isInput ? writing : reading);
  }

  int pipeToJava(std::size_t stream) {
    javaEnds_[stream] = orLaunchFailure(OpenFiles::of(thread_).adopt(thread_, openPipe(stream == 0), {}));
    return childEnds_.back().get();
  }

  int inheritedInput() {
    if (permissionsOf(thread_).standardInput) return 0;
    openPipe(true);  // with no writer, it is empty
    return childEnds_.back().get();
  }

  int inheritedOutput(std::int32_t descriptor) {
    if (Jdk::of(thread_).settings().flags.ownsProcess) return descriptor;
    std::shared_ptr<const void> ticket = OpenFiles::of(thread_).quota.takeTicket(thread_, ownerOfNewFiles(thread_));
    if (!ticket) throwLaunchFailure(thread_, -EMFILE);
    const StandardStream target = descriptor == 1 ? StandardStream::Out : StandardStream::Err;
    child_.relays.push_back(std::make_shared<OutputRelay>(openPipe(false), std::move(ticket), target));
    OutputRelay::start(thread_, child_.relays.back(), ownerOfNewFiles(thread_));
    return childEnds_.back().get();
  }

  /// A file, or the output of the last stage of a pipeline. The JDK closes it next.
  int redirection(std::int32_t descriptor) {
    const InUse<OpenFile>& file = files_.emplace_back(OpenFiles::of(thread_).find(thread_, descriptor));
    orLaunchFailure(file ? os::setWaits(file->descriptor(), true) : -EBADF);
    return file->descriptor();
  }

  Thread& thread_;
  ChildProcess& child_;
  std::vector<os::Descriptor> childEnds_;
  std::vector<InUse<OpenFile>> files_;
  std::array<std::int32_t, 3> javaEnds_{kNoJavaDescriptor, kNoJavaDescriptor, kNoJavaDescriptor};
};

std::int32_t forkAndExec(Thread& thread, Ref /*self*/, std::int32_t /*mechanism*/, Ref /*helper*/, Ref program,
                         Ref arguments, std::int32_t argumentCount, Ref variables, std::int32_t variableCount,
                         Ref folder, Ref descriptorArray, bool mergesErrors) {
  const std::span<std::int32_t> descriptors = requireNonNull(descriptorArray)->elements<std::int32_t>();
  os::SpawnRequest request{
      .file = textInBlock(program),
      .arguments = textsInBlock(arguments, argumentCount),
      .environment = variables != nullptr ? textsInBlock(variables, variableCount) : inheritedVariables(thread),
      .folder = folder != nullptr ? textInBlock(folder) : std::string()};
  request.arguments.insert(request.arguments.begin(), request.file);
  if (descriptors.size() != request.streams.size()) throwLaunchFailure(thread, -EINVAL);
  if (folder != nullptr && request.folder.empty()) throwLaunchFailure(thread, -ENOENT);

  PluginState* owner = ownerOfNewFiles(thread);
  const auto hasOwnerEnded = [&] { return owner != nullptr && owner->hasEnded(); };
  if (hasOwnerEnded()) throwLaunchFailure(thread, -ECANCELED);
  const auto child = std::make_shared<ChildProcess>();
  child->program = request.file;
  child->owner = idOf(owner);
  child->ticket = OpenFiles::of(thread).quota.takeTicket(thread, owner);
  if (!child->ticket) throwLaunchFailure(thread, -EMFILE);

  ChildStreams streams(thread, *child);
  request.streams[0] = streams.connect(0, descriptors[0]);
  request.streams[1] = streams.connect(1, descriptors[1]);
  request.streams[2] = mergesErrors ? request.streams[1] : streams.connect(2, descriptors[2]);
  child->process = startPermittedProgram(thread, std::move(request));
  ChildProcesses::of(thread).add(child);
  // The plug-in's children may have been ended just before.
  if (hasOwnerEnded()) systemCall(thread, endChildren, ChildList{child});
  streams.handOver(descriptors);
  return static_cast<std::int32_t>(child->process.id());
}

}  // namespace

void addLaunchNatives(NativeTable& natives) {
  // The JDK's own init() would take over SIGCHLD.
  natives.add("java/lang/ProcessImpl", {{"init", native<nothingToDo>}, {"forkAndExec", native<forkAndExec>}});
}

}  // namespace classload::vm
