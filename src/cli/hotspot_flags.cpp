#include "cli/hotspot_flags.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "cli/arguments.hpp"
#include "cli/fatal_errors.hpp"
#include "heap/heap_share.hpp"

namespace classload::cli {
namespace {

constexpr std::string_view kFlagPrefix = "-XX:";
constexpr std::uint64_t kLargestStack = std::uint64_t{1} << 30;

constexpr std::string_view kHeededSwitches[] = {
    "AggressiveHeap",          "BytecodeVerificationLocal", "BytecodeVerificationRemote",
    "CrashOnOutOfMemoryError", "DisableExplicitGC",         "DumpPerfMapAtExit",
    "ExitOnOutOfMemoryError",  "ReduceSignalUsage",         "ShowCodeDetailsInExceptionMessages",
    "StackTraceInThrowable",   "UseContainerSupport"};
constexpr std::string_view kHeededValues[] = {"ActiveProcessorCount",
                                              "AutoBoxCacheMax",
                                              "ErgoHeapSizeLimit",
                                              "Flags",
                                              "InitialHeapSize",
                                              "MaxDirectMemorySize",
                                              "MaxHeapSize",
                                              "MaxJavaStackTraceDepth",
                                              "MaxRAM",
                                              "MaxRAMFraction",
                                              "MaxRAMPercentage",
                                              "MinHeapSize",
                                              "MinRAMFraction",
                                              "MinRAMPercentage",
                                              "OnOutOfMemoryError",
                                              "ReservedCodeCacheSize",
                                              "ThreadStackSize",
                                              "VMOptionsFile"};

/// Each would change what a program does or whether it runs. Beside it is HotSpot's default, which is accepted.
constexpr std::pair<std::string_view, std::string_view> kRefusedFlags[] = {{"AbortVMOnException", ""},
                                                                           {"AllowParallelDefineClass", "-"},
                                                                           {"AlwaysLockClassLoader", "-"},
                                                                           {"ClassUnloading", "+"},
                                                                           {"DiagnoseSyncOnValueBasedClasses", "0"},
                                                                           {"DumpSharedSpaces", "-"},
                                                                           {"ManagementServer", "-"},
                                                                           {"MustCallLoadClassInternal", "-"},
                                                                           {"PauseAtExit", "-"},
                                                                           {"PauseAtStartup", "-"},
                                                                           {"PreserveAllAnnotations", "-"},
                                                                           {"PrintFlagsInitial", "-"},
                                                                           {"PrintSharedArchiveAndExit", "-"},
                                                                           {"RelaxAccessControlCheck", "-"},
                                                                           {"SelfDestructTimer", "0"},
                                                                           {"ShowCarrierFrames", "-"},
                                                                           {"ShowHiddenFrames", "-"},
                                                                           {"StartFlightRecording", "-"},
                                                                           {"UseContainerCpuShares", "-"},
                                                                           {"VMContinuations", "+"},
                                                                           {"WhiteBoxAPI", "-"},
                                                                           {"hashCode", "5"}};

/// -X flags that are followed by a size, and the -XX: flag that each sets.
constexpr std::pair<std::string_view, std::string_view> kShortFlags[] = {
    {"-Xmx", "MaxHeapSize"}, {"-Xms", "InitialHeapSize"}, {"-Xss", "ThreadStackSize"}};

/// "64m" and the like: a decimal or hexadecimal number of bytes, or of k, m, g or t.
std::optional<std::uint64_t> parseSize(std::string_view text) {
  constexpr std::string_view kUnits = "kmgt";
  const std::size_t unit = text.empty() ? std::string_view::npos : kUnits.find(vm::lowerAscii(text.back()));
  const std::size_t shift = unit != std::string_view::npos ? 10 * (unit + 1) : 0;
  if (shift != 0) text.remove_suffix(1);
  const bool isHex = vm::startsIgnoringCase(text, "0x");
  if (isHex) text.remove_prefix(2);
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, isHex ? 16 : 10);
  if (error != std::errc() || end != text.data() + text.size() || number > UINT64_MAX >> shift) return std::nullopt;
  return number << shift;
}

/// How many letters must be added, dropped or replaced to make one the other. Case does not count.
std::size_t editDistance(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : one) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (vm::lowerAscii(letter) == vm::lowerAscii(other[at - 1]) ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

/// An unknown flag does nothing, so a slip in the spelling of one that matters must not pass for one.
void checkSpelling(std::string_view name, bool isSwitch, const std::string& word) {
  // The only flag of HotSpot's that is this near to a heeded one.
  if (name == "VMThreadStackSize") return;
  std::string_view meant;
  bool isMeantAsSwitch = false;
  std::size_t least = SIZE_MAX;
  const auto compare = [&](std::string_view known, bool isKnownAsSwitch) {
    const std::size_t distance = editDistance(name, known);
    const bool isCutShort = vm::startsIgnoringCase(known, name) && 3 * distance <= known.size();
    if (distance >= least || (distance > (known.size() < 8 ? 1U : 2U) && !isCutShort)) return;
    meant = known;
    isMeantAsSwitch = isKnownAsSwitch;
    least = distance;
  };
  for (const std::string_view known : kHeededSwitches) compare(known, true);
  for (const std::string_view known : kHeededValues) compare(known, false);
  if (meant.empty() || (name == meant && isSwitch == isMeantAsSwitch)) return;
  throw Error(vm::concat("Unrecognized VM option: ", word, "\nDid you mean -XX:", isMeantAsSwitch ? "+" : "", meant,
                         isMeantAsSwitch ? "?" : "=VALUE?"));
}

}  // namespace

bool HotSpotFlags::accept(const std::string& word) {
  for (const auto& [prefix, name] : kShortFlags) {
    if (!word.starts_with(prefix)) continue;
    settings_[std::string(name)] = {word.substr(prefix.size()), word};
    return true;
  }
  if (word == "-noverify" || word == "-Xverify:none" || word == "-Xverify:remote" || word == "-Xverify:all" ||
      word == "-Xverify") {
    settings_["BytecodeVerificationLocal"] = {word == "-Xverify:all" || word == "-Xverify" ? "+" : "-", word};
    settings_["BytecodeVerificationRemote"] = {word == "-noverify" || word == "-Xverify:none" ? "-" : "+", word};
    return true;
  }
  if (word == "-Xint" || word == "-Xmixed" || word == "-Xcomp") {
    mode_ = Mode::Mixed;
    if (word == "-Xint") mode_ = Mode::Interpreted;
    if (word == "-Xcomp") mode_ = Mode::Compiled;
    return true;
  }
  if (word == "-Xrs") {
    settings_["ReduceSignalUsage"] = {"+", word};
    return true;
  }
  if (!word.starts_with(kFlagPrefix)) return false;

  auto [name, setting] = parse(word);
  if (name == "Flags") {
    readFlagsFile(setting.value);
    return true;
  }
  // HotSpot runs every command that it was given.
  if (const Setting* earlier = find(name); earlier != nullptr && name == "OnOutOfMemoryError") {
    setting.value = earlier->value + '\n' + setting.value;
  }
  settings_[name] = std::move(setting);
  return true;
}

std::pair<std::string, HotSpotFlags::Setting> HotSpotFlags::parse(const std::string& word) {
  const std::string text = word.substr(kFlagPrefix.size());
  const bool isSwitch = text.starts_with('+') || text.starts_with('-');
  const std::size_t nameEnd = text.find_first_of("=:");
  const std::string name = isSwitch ? text.substr(1) : text.substr(0, nameEnd);
  const std::size_t equals = text.find('=');
  std::string value = equals != std::string::npos ? text.substr(equals + 1) : "";
  if (isSwitch) value = text.front();
  for (const auto& [refused, harmless] : kRefusedFlags) {
    if (name == refused && value != harmless)
      throw Error(word + " is not supported, and would change what a program does");
  }
  if (name == "AOTMode" && value == "create") throw Error(word + " is not supported: there is no cache to create");
  checkSpelling(name, isSwitch, word);
  if (name.empty() || isSwitch != (nameEnd == std::string::npos))
    throw Error("Improperly specified VM option: " + word);
  return {name, {value, word}};
}

/// The file has flags without their "-XX:". Any that is given in another way wins, even an earlier one.
void HotSpotFlags::readFlagsFile(const std::string& path) {
  std::map<std::string, Setting, std::less<>> ofFile;
  for (const std::string& flag : splitArgumentFile(readOptionsFile(path))) {
    auto [name, setting] = parse(vm::concat(kFlagPrefix, flag));
    if (name == "Flags" || name == "VMOptionsFile") throw Error(vm::concat(flag, " is not allowed in ", path));
    ofFile[name] = std::move(setting);
  }
  settings_.merge(ofFile);
}

const HotSpotFlags::Setting* HotSpotFlags::find(std::string_view name) const {
  const auto found = settings_.find(name);
  return found != settings_.end() ? &found->second : nullptr;
}

std::optional<bool> HotSpotFlags::switchOf(std::string_view name) const {
  const Setting* setting = find(name);
  return setting != nullptr ? std::optional(setting->value == "+") : std::nullopt;
}

std::optional<std::uint64_t> HotSpotFlags::sizeOf(std::string_view name, std::string_view what, std::uint64_t least,
                                                  std::uint64_t most) const {
  const Setting* setting = find(name);
  if (setting == nullptr) return std::nullopt;
  const std::optional<std::uint64_t> size = parseSize(setting->value);
  if (!size || *size < least || *size > most) throw Error(vm::concat("Invalid ", what, ": ", setting->word));
  return size;
}

std::optional<std::uint64_t> HotSpotFlags::countOf(std::string_view name) const {
  const Setting* setting = find(name);
  const bool isNegative = setting != nullptr && setting->value.starts_with('-') && parseSize(setting->value.substr(1));
  return isNegative ? std::nullopt : sizeOf(name, "value", 0, INT32_MAX);
}

std::optional<double> HotSpotFlags::percentageOf(const std::string& prefix) const {
  const Setting* setting = find(prefix + "RAMPercentage");
  if (setting == nullptr) {
    const std::optional<std::uint64_t> fraction = sizeOf(prefix + "RAMFraction", "fraction", 1);
    return fraction ? std::optional(100 / static_cast<double>(*fraction)) : std::nullopt;
  }
  // The command never leaves the "C" locale.
  char* end = nullptr;
  const double percent = std::strtod(setting->value.c_str(), &end);
  const bool isInRange = percent >= 0 && percent <= 100;
  if (setting->value.empty() || *end != '\0' || !isInRange) throw Error("Invalid percentage: " + setting->word);
  return percent;
}

std::size_t HotSpotFlags::defaultHeapBytes() const {
  vm::HeapShare share;
  share.percent = percentageOf("Max").value_or(switchOf("AggressiveHeap").value_or(false) ? 50 : share.percent);
  share.percentOfSmallMemory = percentageOf("Min").value_or(share.percentOfSmallMemory);
  const std::optional<std::uint64_t> memory = sizeOf("MaxRAM", "memory size", 1);
  std::uint64_t bytes = share.of(memory ? *memory : os::usableMemory(vmFlags().cgroups));
  if (const std::uint64_t most = sizeOf("ErgoHeapSizeLimit").value_or(0); most != 0) bytes = std::min(bytes, most);
  bytes =
      std::max({bytes, sizeOf("InitialHeapSize", "initial heap size").value_or(0), sizeOf("MinHeapSize").value_or(0)});
  if (bytes == 0) throw Error("Too small maximum heap");
  return bytes;
}

void HotSpotFlags::applyTo(Runtime::Options& options) const {
  const std::optional<std::uint64_t> heap = sizeOf("MaxHeapSize", "maximum heap size", 1);
  if (heap && sizeOf("InitialHeapSize", "initial heap size").value_or(0) > *heap) {
    throw Error("Initial heap size set to a larger value than the maximum heap size");
  }
  if (heap && sizeOf("MinHeapSize").value_or(0) > *heap) {
    throw Error("Incompatible minimum and maximum heap sizes specified");
  }
  options.limits.heapBytes = heap ? *heap : defaultHeapBytes();
  if (const Setting* stack = find("ThreadStackSize")) {
    // -Xss counts bytes, and -XX:ThreadStackSize counts KiB.
    const std::uint64_t unit = stack->word.starts_with(kFlagPrefix) ? 1024 : 1;
    options.limits.stackBytes =
        unit * sizeOf("ThreadStackSize", "thread stack size", 0, kLargestStack / unit).value_or(0);
  }
  options.verifyJdk = switchOf("BytecodeVerificationLocal").value_or(false);
  // HotSpot hands these two to the JDK as properties.
  if (const auto bytes = sizeOf("MaxDirectMemorySize", "direct memory size", 0, INT64_MAX)) {
    options.properties["sun.nio.MaxDirectMemorySize"] = vm::concat(*bytes);
  }
  if (const auto highest = countOf("AutoBoxCacheMax")) {
    options.properties["java.lang.Integer.IntegerCache.high"] = vm::concat(*highest);
  }
}

bool HotSpotFlags::sizesHeap() const {
  return std::any_of(settings_.begin(), settings_.end(), [](const auto& setting) {
    return setting.first == "MaxHeapSize" || setting.first.starts_with("MaxRAM") || setting.first == "InitialHeapSize";
  });
}

std::optional<jit::Options> HotSpotFlags::compilerOptions() const {
  jit::Options options{.writePerfMap = switchOf("DumpPerfMapAtExit").value_or(false),
                       .compileEverything = mode_ == Mode::Compiled};
  options.codeBytes = sizeOf("ReservedCodeCacheSize", "code cache size", 1).value_or(options.codeBytes);
  return mode_ != Mode::Interpreted ? std::optional(options) : std::nullopt;
}

vm::VmFlags HotSpotFlags::vmFlags() const {
  vm::VmFlags flags{
      .cgroups = switchOf("UseContainerSupport").value_or(true) ? os::Cgroups::Heeded : os::Cgroups::Ignored,
      .processors = static_cast<unsigned>(countOf("ActiveProcessorCount").value_or(0)),
      .allowsExplicitGc = !switchOf("DisableExplicitGC").value_or(false),
      .hasStackTraces = switchOf("StackTraceInThrowable").value_or(true),
      .describesNullPointers = switchOf("ShowCodeDetailsInExceptionMessages").value_or(true)};
  if (find("MaxJavaStackTraceDepth") != nullptr) {
    const std::uint64_t depth = countOf("MaxJavaStackTraceDepth").value_or(0);
    flags.stackTraceDepth = depth != 0 ? depth : SIZE_MAX;
  }
  return flags;
}

vm::VmFlags HotSpotFlags::vmFlagsForProgram(const std::function<void()>& beforeExit) const {
  vm::VmFlags flags = vmFlags();
  flags.ownsProcess = true;
  const Setting* commands = find("OnOutOfMemoryError");
  flags.onHeapExhausted = outOfMemoryHandler({.commands = commands != nullptr ? commands->value : "",
                                              .aborts = switchOf("CrashOnOutOfMemoryError").value_or(false),
                                              .exits = switchOf("ExitOnOutOfMemoryError").value_or(false)},
                                             beforeExit);
  if (const Setting* verification = find("BytecodeVerificationRemote");
      verification != nullptr && verification->value == "-") {
    flags.onVerifyError = unverifiedCodeHandler(verification->word, beforeExit);
  }
  return flags;
}

}  // namespace classload::cli
