#include "generated/method_generator.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"

namespace classload::test {

using vm::concat;

std::string Signature::descriptor() const {
  std::string text = "(";
  for (const char type : parameters) text += descriptorFor(type);
  return concat(text, ')', descriptorFor(result));
}

/// One level of nesting. The locals made within it end with it, and their slots are used again for other types.
class MethodGenerator::Scope {
 public:
  explicit Scope(MethodGenerator& method)
      : method_(method), place_(method.place_), repeats_(method.repeats_), locals_(method.locals_.size()) {
    ++method.place_.depth;
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    method_.place_ = std::move(place_);
    method_.repeats_ = repeats_;
    method_.locals_.resize(locals_);
  }

 private:
  MethodGenerator& method_;
  Place place_;
  std::uint64_t repeats_;
  std::size_t locals_;
};

MethodGenerator::MethodGenerator(ProgramContext& program, Signature signature, unsigned size, std::uint64_t budget)
    : program_(program), dice_(program.dice), signature_(std::move(signature)), size_(size), budget_(budget) {
  if (signature_.hasReceiver) newLocal('N', false);
  for (std::size_t index = 0; index < signature_.parameters.size(); ++index) {
    newLocal(stackTypeOf(signature_.parameters[index]), index != 0 || !signature_.isRecursive);
  }
}

// Rules

void MethodGenerator::emit(const std::string& line) {
  lines_.push_back(line);
  cost_ += repeats_ * (line.starts_with("invoke") ? 20 : 1);
}

std::string MethodGenerator::newLabel() { return concat('L', labels_++); }

void MethodGenerator::expand(std::string_view code) {
  const std::string labelPrefix = code.find('@') != std::string_view::npos ? newLabel() : "";
  const Scope scope(*this);
  while (!code.empty()) {
    std::string part(code.substr(0, code.find(", ")));
    code.remove_prefix(std::min(code.size(), part.size() + 2));
    if (const std::size_t at = part.find('@'); at != std::string::npos) part.replace(at, 1, labelPrefix);
    place_.isStackEmpty = false;
    place_.isInNew = place_.isInNew || part.starts_with("new ");
    if (part.starts_with('%')) {
      expandPlaceholder(std::string_view(part).substr(1));
    } else {
      emit(part);
    }
  }
}

void MethodGenerator::expandPlaceholder(std::string_view placeholder) {
  const char type = stackTypeOf(placeholder.back());
  switch (placeholder[0]) {
    case ';': return statement();
    case '?': return jumpSometimes(std::string(placeholder.substr(1)));
    case '=': return consume(type);
    case '#': return emit(dice_.oneOf(constantsOf(type)));
    case '/': return divisor(type);
    case 'x': return index();
    case 'n':
      if (isRisky()) return expand("bipush 8, invokestatic Support.isRare ()Z, ifeq @a, ineg, @a:");
      return expand(dice_.oneOf({"bipush 8", "bipush 11", "%I, bipush 15, iand, bipush 8, iadd"}));
    case '!':
      value(type);
      if (isRisky()) expand("invokestatic Support.isRare ()Z, ifeq @a, pop, aconst_null, @a:");
      return;
    default: return value(type);
  }
}

bool MethodGenerator::isRisky() { return dice_.percent(program_.risk * (place_.isInTry ? 5 : 1)); }

bool MethodGenerator::hasRoom() const { return lines_.size() < size_ && place_.depth < 12 && canAfford(10); }

char MethodGenerator::anyType() {
  return dice_.oneOf(std::string_view(dice_.percent(85) ? "IIIIIJJJFDDNNOT" : "zbcsijfda"));
}

// Locals

MethodGenerator::Local MethodGenerator::newLocal(char type, bool isWritable) {
  locals_.push_back({type, place_.nextSlot, isWritable});
  place_.nextSlot += slotsFor(type);
  return locals_.back();
}

const MethodGenerator::Local* MethodGenerator::anyLocal(char type, bool toWrite) {
  std::vector<const Local*> fitting;
  for (const Local& local : locals_) {
    if (local.type == type && (local.isWritable || !toWrite)) fitting.push_back(&local);
  }
  return fitting.empty() ? nullptr : dice_.oneOf(fitting);
}

void MethodGenerator::access(const Local& local, std::string_view verb) {
  emit(concat(prefixOf(local.type), verb, local.slot < 4 ? '_' : ' ', local.slot));
}

void MethodGenerator::see(char type) {
  emit(concat("sipush ", ++program_.sites, " // site"));
  const bool isReference = prefixOf(type) == 'a';
  emit(concat("invokestatic Support.see (", descriptorFor(isReference ? 'O' : stackTypeOf(type)), "I)V"));
  if (isReference) cost_ += repeats_ * 100;
}

void MethodGenerator::consume(char type) {
  if (const Local* local = anyLocal(type, true); local != nullptr && dice_.percent(85)) return access(*local, "store");
  if (dice_.percent(10)) return emit(slotsFor(type) == 2 ? "pop2" : "pop");
  see(type);
}

// Expressions

void MethodGenerator::value(char type) {
  if (!hasRoom() || dice_.percent(12 + 9 * place_.depth)) return leaf(type);
  if (dice_.percent(12) && tryCall(type)) return;
  if (dice_.percent(program_.libraryPercent) && tryRule(type, RuleKind::Library)) return;
  if (program_.usesHandles && dice_.percent(5) && tryRule(type, RuleKind::Handle)) return;
  if (dice_.percent(10) && isRisky() && tryRule(type, RuleKind::Faulty)) return;
  if (!tryRule(type, RuleKind::Plain)) leaf(type);
}

void MethodGenerator::leaf(char type) {
  if (const Local* local = anyLocal(type, false); local != nullptr && dice_.percent(80)) return access(*local, "load");
  const bool hasConstants = prefixOf(type) != 'a' || type == 'T' || type == 'O';
  if (hasConstants && dice_.percent(50)) return emit(dice_.oneOf(constantsOf(type)));
  tryRule(type, RuleKind::Leaf);
}

bool MethodGenerator::tryRule(char type, RuleKind kind) {
  const std::vector<Rule>& rules = rulesFor(type, kind);
  if (rules.empty()) return false;
  if (kind != RuleKind::Leaf && kind != RuleKind::Plain) cost_ += repeats_ * 40;
  expand(dice_.oneOf(rules));
  return true;
}

bool MethodGenerator::tryCall(char type) {
  std::vector<const Callee*> fitting;
  for (const Callee& callee : program_.callees) {
    const bool hasType = type == 'V' || (stackTypeOf(callee.signature.result) == type && !callee.isLate);
    if (hasType && canAfford(callee.cost)) fitting.push_back(&callee);
  }
  if (fitting.empty()) return false;
  const Callee& callee = *dice_.oneOf(fitting);
  const std::string after = newLabel();
  if (callee.isLate) expand(concat("invokestatic Support.isLate ()Z, ifeq ", after));
  call(callee);
  if (type == 'V' && callee.signature.result != 'V') consume(stackTypeOf(callee.signature.result));
  if (callee.isLate) emit(after + ':');
  return true;
}

void MethodGenerator::call(const Callee& callee) {
  cost_ += repeats_ * callee.cost;
  std::string code = callee.before.empty() ? "" : callee.before + ", ";
  for (std::size_t index = 0; index < callee.signature.parameters.size(); ++index) {
    code += concat('%', callee.signature.parameters[index], ", ");
    if (index == 0 && callee.signature.isRecursive) code += "iconst_3, iand, ";
  }
  expand(code + callee.call);
}

void MethodGenerator::index() {
  if (dice_.percent(30)) {
    emit(concat("bipush ", isRisky() ? static_cast<int>(dice_.below(14)) - 2 : static_cast<int>(dice_.below(8))));
  } else {
    expand("%I, bipush 7, iand");
    if (isRisky()) expand("invokestatic Support.miss ()I, iadd");
  }
}

void MethodGenerator::divisor(char type) {
  if (isRisky()) return value(type);
  if (dice_.percent(50)) return expand(type == 'I' ? "%I, iconst_1, ior" : "%J, lconst_1, lor");
  const std::string constant = dice_.oneOf(constantsOf(type));
  emit(!constant.ends_with("const_0") ? constant : type == 'I' ? "iconst_m1" : "ldc2_w -1L");
}

void MethodGenerator::jumpSometimes(const std::string& label) {
  const std::string relation = dice_.oneOf({"eq ", "ne ", "lt ", "ge ", "gt ", "le "}) + label;
  const std::string sameness = dice_.oneOf({"eq ", "ne "}) + label;
  switch (dice_.below(12)) {
    case 0: return expand("%I, if" + relation);
    case 1: return expand("%I, iconst_1, iand, if" + sameness);
    case 2: return expand("%I, %#I, if_icmp" + relation);
    case 3: return expand("%#I, %I, if_icmp" + relation);
    case 4: return expand("%J, %J, lcmp, if" + relation);
    case 5: return expand("%J, %#J, lcmp, if" + relation);
    case 6: return expand(dice_.oneOf({"%F, %F, fcmpl, if", "%F, %F, fcmpg, if"}) + relation);
    case 7: return expand(dice_.oneOf({"%D, %D, dcmpl, if", "%D, %D, dcmpg, if"}) + relation);
    case 8: return expand(dice_.oneOf({"%O, ifnull ", "%O, ifnonnull "}) + label);
    case 9: return expand(dice_.oneOf({"%N, %N, if_acmp", "%O, %O, if_acmp"}) + sameness);
    default: return expand("%I, %I, if_icmp" + relation);
  }
}

// Statements

void MethodGenerator::statement() {
  if (hasRoom()) {
    const bool mayLoop = !place_.isInNew && canAfford(150);
    const unsigned choice = dice_.below(100);
    if (choice < 9) return ifElse();
    if (choice < 12) return switchCases();
    if (choice < 21 && mayLoop) return loop();
    if (choice < 24 && mayLoop) return tangle();
    if (choice < 31 && place_.isStackEmpty) return tryAndCatch();
    if (choice < 34) return synchronizedBlock();
    if (choice < 40) return shuffleStack();
    if (choice < 44 && place_.isStackEmpty) return leaveEarly();
    if (choice < 54 && tryCall('V')) return;
    if (choice < 70) {
      const RuleKind kind = isRisky()                                  ? RuleKind::Faulty
                            : dice_.percent(program_.libraryPercent)   ? RuleKind::Library
                            : program_.usesHandles && dice_.percent(5) ? RuleKind::Handle
                                                                       : RuleKind::Plain;
      if (tryRule('V', kind)) return;
    }
  }
  if (const Local* local = anyLocal('I', true); local != nullptr && dice_.percent(15)) {
    return emit(concat("iinc ", local->slot, ' ', dice_.oneOf({1, -1, 127, -128, 1000, -32768})));
  }
  const char type = locals_.empty() ? anyType() : dice_.oneOf(locals_).type;
  value(type);
  consume(type);
}

void MethodGenerator::block() {
  const Scope scope(*this);
  for (unsigned count = dice_.below(3); count > 0 && hasRoom(); --count) {
    const char type = anyType();
    value(type);
    access(newLocal(type, true), "store");
  }
  statement();
  for (unsigned count = dice_.below(4); count > 0 && hasRoom(); --count) statement();
}

void MethodGenerator::ifElse() {
  const std::string otherwise = newLabel();
  const std::string end = newLabel();
  const bool hasElse = dice_.percent(50);
  if (dice_.percent(15)) {
    expand(concat("invokestatic Support.", dice_.oneOf({"isLate", "isRare"}), " ()Z, ifeq ", otherwise));
  } else {
    jumpSometimes(otherwise);
  }
  block();
  if (hasElse) emit("goto " + end);
  emit(otherwise + ':');
  if (hasElse) block();
  emit(end + ':');
}

void MethodGenerator::switchCases() {
  const bool isDense = dice_.percent(50);
  const unsigned keyCount = dice_.oneOf({0U, 1U, 2U, 3U, 5U, 8U, 20U});
  const std::int64_t first =
      dice_.oneOf<std::int64_t>({0, 0, 1, -3, INT32_MIN, std::int64_t{INT32_MAX} - keyCount + 1});
  std::set<std::int64_t> keys;
  for (unsigned index = 0; index < keyCount; ++index) {
    const std::int64_t extreme = dice_.oneOf<std::int64_t>({INT32_MIN, INT32_MAX, -1, 128, 65536});
    keys.insert(isDense ? first + index : dice_.percent(30) ? extreme : dice_.below(16));
  }
  std::vector<std::string> targets(2 + dice_.below(3));
  for (std::string& target : targets) target = newLabel();
  std::string instruction = "switch";
  for (const std::int64_t key : keys) instruction += concat(' ', key, ' ', dice_.oneOf(targets));
  const std::string start = isDense && keyCount != 0 ? concat(", ldc ", first, ", iadd") : "";
  expand(dice_.percent(30) ? "%I" : concat("%I, bipush 11, irem", start));
  emit(concat(instruction, " default ", dice_.oneOf(targets)));
  const std::string end = newLabel();
  for (const std::string& target : targets) {
    emit(target + ':');
    block();
    if (dice_.percent(70)) emit("goto " + end);
  }
  emit(end + ':');
}

/// Some loops take most of the budget, so that they are compiled while they run.
unsigned MethodGenerator::tripCount() {
  const std::uint64_t most = std::clamp<std::uint64_t>((budget_ - cost_) / repeats_ / 200, 2, 30'000);
  return static_cast<unsigned>(dice_.percent(40) ? most : std::min<std::uint64_t>(most, 2 + dice_.below(8)));
}

void MethodGenerator::loop() {
  const Scope scope(*this);
  const unsigned trips = tripCount();
  const Local counter = newLocal('I', false);
  const std::string head = newLabel();
  const std::string next = newLabel();
  const std::string test = newLabel();
  const std::string end = newLabel();
  const std::string compare = concat("iload ", counter.slot, ", sipush ", trips, ", if_icmp");
  const bool testsAtHead = dice_.percent(60);
  emit("iconst_0");
  access(counter, "store");
  if (!testsAtHead && dice_.percent(50)) emit("goto " + test);
  repeats_ *= trips;
  if (place_.isStackEmpty) place_.exits.insert(place_.exits.end(), {next, end});
  emit(head + ':');
  if (testsAtHead) expand(concat(compare, "ge ", end));
  block();
  emit(next + ':');
  emit(concat("iinc ", counter.slot, " 1"));
  if (testsAtHead) {
    emit("goto " + head);
  } else {
    expand(concat(test, ":, ", compare, "lt ", head));
  }
  emit(end + ':');
}

/// Blocks that jump into each other at random, so that their loops have several entrances.
void MethodGenerator::tangle() {
  const Scope scope(*this);
  const unsigned trips = tripCount();
  const Local fuel = newLocal('I', false);
  std::vector<std::string> blocks(2 + dice_.below(3));
  for (std::string& label : blocks) label = newLabel();
  const std::string end = newLabel();
  emit(concat("sipush ", trips + 2));
  access(fuel, "store");
  jumpSometimes(dice_.oneOf(blocks));
  repeats_ *= trips / blocks.size() + 1;
  if (place_.isStackEmpty) place_.exits.insert(place_.exits.end(), blocks.begin(), blocks.end());
  for (const std::string& label : blocks) {
    expand(concat(label, ":, iinc ", fuel.slot, " -1, iload ", fuel.slot, ", ifle ", end));
    block();
    jumpSometimes(dice_.oneOf(blocks));
  }
  if (dice_.percent(50)) {
    expand(concat("%I, iconst_3, iand, switch 0 ", blocks[0], " 1 ", blocks[1], " default ", blocks.back()));
  } else {
    emit("goto " + dice_.oneOf(blocks));
  }
  emit(end + ':');
}

void MethodGenerator::tryAndCatch() {
  const std::string from = newLabel();
  const std::string to = newLabel();
  const std::string end = newLabel();
  emit(from + ':');
  {
    const Scope scope(*this);
    place_.isInTry = true;
    block();
    if (dice_.percent(30)) {
      expand("invokestatic Support.isRare ()Z, ifeq @a, iconst_1, iconst_0, idiv, pop, @a:");
      block();
    }
  }
  expand(concat(to, ":, goto ", end));
  for (unsigned count = 1 + dice_.below(2); count > 0; --count) {
    const std::string handler = newLabel();
    const char* caught = count == 1 ? dice_.oneOf({"", " java.lang.Throwable", " java.lang.RuntimeException"})
                                    : dice_.oneOf({" java.lang.NullPointerException", " java.lang.ArithmeticException",
                                                   " java.lang.IndexOutOfBoundsException"});
    emit(concat(".catch ", from, ' ', to, ' ', handler, caught));
    emit(handler + ':');
    const Scope scope(*this);
    const Local thrown = newLocal('t', false);
    locals_.pop_back();
    emit("dup");
    access(thrown, "store");
    see('O');
    block();
    if (dice_.percent(10)) expand(concat("%?@a, aload ", thrown.slot, ", athrow, @a:"));
    emit("goto " + end);
  }
  emit(end + ':');
}

void MethodGenerator::synchronizedBlock() {
  const Scope scope(*this);
  const std::string from = newLabel();
  const std::string to = newLabel();
  const std::string handler = newLabel();
  const std::string end = newLabel();
  expand("%!N, dup");
  const Local monitor = newLocal('N', false);
  access(monitor, "store");
  expand(concat("monitorenter, ", from, ':'));
  place_.isInMonitor = true;
  place_.exits.clear();
  block();
  expand(concat(to, ":, aload ", monitor.slot, ", monitorexit"));
  // Without a handler, an exception leaves the monitor locked until the method ends.
  if (isRisky()) return;
  expand(concat("goto ", end, ", ", handler, ":, aload ", monitor.slot, ", monitorexit, athrow, ", end, ':'));
  emit(concat(".catch ", from, ' ', to, ' ', handler));
}

/// Piles up values, which may be more than there are registers, and moves them about.
void MethodGenerator::shuffleStack() {
  struct Form {
    const char* name;
    unsigned copied;  // in slots
    unsigned skipped;
  };
  static constexpr Form kForms[] = {{"dup", 1, 0},     {"dup_x1", 1, 1},  {"dup_x2", 1, 2}, {"dup2", 2, 0},
                                    {"dup2_x1", 2, 1}, {"dup2_x2", 2, 2}, {"swap", 1, 1}};
  constexpr char kUpperHalf = '-';
  const Scope scope(*this);
  place_.isStackEmpty = false;
  std::string slots;
  for (unsigned count = dice_.oneOf({2, 3, 4, 5, 18}); count > 0; --count) {
    const char type = anyType();
    value(type);
    slots += slotsFor(type) == 2 ? std::string{type, kUpperHalf} : std::string{type};
  }
  for (unsigned count = 6; count > 0; --count) {
    if (dice_.percent(15)) statement();
    const Form form = dice_.oneOf(kForms);
    if (slots.size() < form.copied + form.skipped) continue;
    const std::size_t top = slots.size() - form.copied;
    if (slots[top] == kUpperHalf || slots[top - form.skipped] == kUpperHalf) continue;
    emit(form.name);
    slots.insert(top - form.skipped, slots.substr(top));
    if (form.name == std::string_view("swap")) slots.pop_back();
  }
  std::erase(slots, kUpperHalf);
  for (; !slots.empty(); slots.pop_back()) consume(slots.back());
}

void MethodGenerator::leaveEarly() {
  if (!place_.exits.empty() && dice_.percent(80)) return jumpSometimes(dice_.oneOf(place_.exits));
  if (place_.isInMonitor && !isRisky()) return emit("nop");
  const std::string stay = newLabel();
  jumpSometimes(stay);
  jumpSometimes(stay);
  finish();
  emit(stay + ':');
}

/// A method with a subroutine stays interpreted among compiled ones.
void MethodGenerator::callSubroutine() {
  const unsigned slot = place_.nextSlot++;
  expand(concat(dice_.oneOf({"jsr", "jsr_w"}), " @a, goto @b, @a:, astore ", slot, ", ret ", slot, ", @b:"));
}

void MethodGenerator::callRelative(const Callee& relative) {
  const std::string after = newLabel();
  if (signature_.isRecursive) {
    const unsigned depth = signature_.hasReceiver ? 1 : 0;
    std::string code = concat("iload ", depth, ", ifle ", after, ", ");
    if (!relative.before.empty()) code += relative.before + ", ";
    code += concat("iload ", depth, ", iconst_1, isub, ");
    for (const char type : signature_.parameters.substr(1)) code += concat('%', type, ", ");
    expand(code + relative.call);
  } else {
    call(relative);
  }
  if (relative.signature.result != 'V') consume(stackTypeOf(relative.signature.result));
  emit(after + ':');
}

void MethodGenerator::finish() {
  if (signature_.result == 'V') return emit("return");
  expand(concat('%', signature_.result, ", ", prefixOf(signature_.result), "return"));
}

void MethodGenerator::writeBody(const Callee* relative) {
  const bool isSmall = size_ < 20;
  if (!isSmall) {
    if (dice_.percent(4)) place_.nextSlot += 250;  // for `wide`
    if (dice_.percent(5)) callSubroutine();
    for (unsigned count = dice_.oneOf({1, 3, 6, 12, 30}); count > 0; --count) {
      const char type = anyType();
      leaf(type);
      access(newLocal(type, true), "store");
    }
    size_ += lines_.size();
  }
  const std::size_t forResult = isSmall ? 8 : 0;
  while (hasRoom() && lines_.size() + forResult < size_) {
    statement();
    if (relative != nullptr && dice_.percent(30)) callRelative(*std::exchange(relative, nullptr));
  }
  if (relative != nullptr) callRelative(*relative);
  // The locals that are not reported here die earlier.
  for (const Local& local : std::vector(locals_)) {
    if (isSmall || dice_.percent(30)) continue;
    access(local, "load");
    see(local.type);
  }
  size_ += 6;
  finish();
}

}  // namespace classload::test
