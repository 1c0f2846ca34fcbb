#include "diagnose/check/probe_guards.hpp"

#include <map>
#include <set>

#include "classfile/code_flow.hpp"
#include "diagnose/check/references.hpp"
#include "loader/error_facts.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

RuntimeClass* loadOrNull(Mutator& mutator, Loader& loader, std::string_view name) {
  try {
    const LocalScope scope(mutator);
    SearchTrail trail;
    return tryLoadClass(mutator, loader, name, trail);
  } catch (const JavaException&) {
    return nullptr;
  } catch (const SourceError&) {
    return nullptr;
  }
}

std::uint16_t constantOperand(const std::uint8_t* at) {
  return Opcode{*at} == Opcode::Ldc ? at[1] : static_cast<std::uint16_t>(at[1] << 8 | at[2]);
}

std::vector<std::size_t> handlersAround(const Code& code, std::size_t offset) {
  std::vector<std::size_t> handlers;
  for (std::size_t i = 0; i < code.handlerCount(); ++i) {
    const ExceptionHandler handler = code.handler(i);
    if (offset >= handler.start && offset < handler.end) handlers.push_back(handler.handler);
  }
  return handlers;
}

/// Follows every way through a class's initializer, to see what it may store in a flag. Of a value it knows only
/// whether that is zero (false or null), and of the stack only the top.
class ProbeWalk {
 public:
  ProbeWalk(Mutator& mutator, const RuntimeMethod& initializer, std::string_view flag)
      : mutator_(mutator),
        owner_(*initializer.owner),
        pool_(owner_.file.keepWhole().pool),
        code_(owner_.file.keepWhole().code(*initializer.info)),
        flag_(flag) {}

  bool leavesFlagFalse() && {
    if (code_.handlerCount() == 0) return false;
    for (go({}); !waiting_.empty() && !mayBeTrue_;) {
      const State state = std::move(waiting_.back());
      waiting_.pop_back();
      step(state);
    }
    return hasFailedProbe_ && isStored_ && !mayBeTrue_;
  }

 private:
  static constexpr std::size_t kMostStates = 20'000;

  struct State {
    std::size_t offset = 0;
    bool isTopZero = false;
    std::set<std::uint16_t> zeroLocals{};

    auto operator<=>(const State&) const = default;
  };

  void go(State state) {
    if (seen_.size() == kMostStates) mayBeTrue_ = true;
    if (seen_.insert(state).second) waiting_.push_back(std::move(state));
  }

  /// Whether the instruction names a class that does not load, or starts a call of Class.forName(String) for one.
  bool failsAt(std::size_t offset, std::size_t next) const {
    const std::uint8_t* at = &code_.bytecode[offset];
    const Opcode opcode{*at};
    std::string name;
    if (isBetween(opcode, Opcode::Getstatic, Opcode::Invokeinterface)) {
      name = pool_.className(pool_.first(constantOperand(at)));
    } else if (opcode != Opcode::Ldc && opcode != Opcode::LdcW && opcode != Opcode::New) {
      return false;
    } else if (pool_.tag(constantOperand(at)) == Tag::Class) {
      name = pool_.className(constantOperand(at));
    } else if (pool_.tag(constantOperand(at)) == Tag::String && callsForName(next)) {
      name = slashed(pool_.string(constantOperand(at)));
    }
    return !name.empty() && name[0] != '[' && loadOrNull(mutator_, owner_.loader(), name) == nullptr;
  }

  bool callsForName(std::size_t offset) const {
    if (offset >= code_.bytecode.size() || Opcode{code_.bytecode[offset]} != Opcode::Invokestatic) return false;
    const MemberRef called = pool_.member(constantOperand(&code_.bytecode[offset]));
    return called.name == "forName" && called.descriptor == "(Ljava/lang/String;)Ljava/lang/Class;" &&
           pool_.className(called.classIndex) == "java/lang/Class";
  }

  void step(State state) {
    const std::size_t offset = state.offset;
    const std::uint8_t* at = &code_.bytecode[offset];
    const Opcode opcode{*at};
    const std::size_t next = offset + instructionLength(code_.bytecode, offset);
    const std::vector<std::size_t> handlers = handlersAround(code_, offset);
    for (const std::size_t handler : handlers) go({handler, false, state.zeroLocals});
    if (!handlers.empty() && failsAt(offset, next)) {
      hasFailedProbe_ = true;
      return;
    }
    const auto isForm = [&](Opcode general, Opcode first, Opcode last) {
      return opcode == general || isBetween(opcode, first, last);
    };
    const bool wasZero = std::exchange(state.isTopZero, false);
    if (opcode == Opcode::Iconst0 || opcode == Opcode::AconstNull) {
      state.isTopZero = true;
    } else if (opcode == Opcode::Goto) {
      state.isTopZero = wasZero;
    } else if (isForm(Opcode::Iload, Opcode::Iload0, Opcode::Iload3) ||
               isForm(Opcode::Aload, Opcode::Aload0, Opcode::Aload3)) {
      state.isTopZero = state.zeroLocals.contains(localOperand(at));
    } else if (isForm(Opcode::Istore, Opcode::Istore0, Opcode::Istore3) ||
               isForm(Opcode::Astore, Opcode::Astore0, Opcode::Astore3)) {
      state.zeroLocals.erase(localOperand(at));
      if (wasZero) state.zeroLocals.insert(localOperand(at));
    } else if (opcode == Opcode::Iinc || opcode == Opcode::Wide) {
      state.zeroLocals.clear();
    } else if (opcode == Opcode::Ret) {
      mayBeTrue_ = true;  // the way on is unknown
    } else if (opcode == Opcode::Putstatic && pool_.member(constantOperand(at)).name == flag_) {
      isStored_ = true;
      mayBeTrue_ = mayBeTrue_ || !wasZero;
    }
    const bool mustJump = wasZero && (opcode == Opcode::Ifeq || opcode == Opcode::Ifnull);
    const bool cannotJump = wasZero && (opcode == Opcode::Ifne || opcode == Opcode::Ifnonnull);
    if (!cannotJump) {
      for (const std::size_t target : jumpTargets(code_.bytecode, offset))
        go({target, state.isTopZero, state.zeroLocals});
    }
    if (fallsThrough(opcode) && !mustJump && next < code_.bytecode.size())
      go({next, state.isTopZero, state.zeroLocals});
  }

  Mutator& mutator_;
  const RuntimeClass& owner_;
  const ConstantPool& pool_;
  Code code_;
  std::string_view flag_;
  std::set<State> seen_;
  std::vector<State> waiting_;
  bool hasFailedProbe_ = false;
  bool isStored_ = false;
  bool mayBeTrue_ = false;
};

/// Whether the Fieldref `index` of `user` names a final boolean that a failed probe leaves false.
bool isFlagOfFailedProbe(Mutator& mutator, const RuntimeClass& user, std::uint16_t index) {
  const ConstantPool& pool = user.file.keepWhole().pool;
  const MemberRef flag = pool.member(index);
  if (flag.descriptor != "Z" || flag.name == "$assertionsDisabled") return false;
  RuntimeClass* owner = loadOrNull(mutator, user.loader(), pool.className(flag.classIndex));
  if (owner == nullptr || owner->isJdkCode) return false;
  const RuntimeField* field = owner->findField(flag.name);
  const RuntimeMethod* initializer = owner->findMethod("<clinit>");
  if (field == nullptr || field->owner != owner || !field->flags().has(acc::kFinal)) return false;
  return initializer != nullptr && initializer->owner == owner && isLinkableGuest(mutator, *owner) &&
         ProbeWalk(mutator, *initializer, flag.name).leavesFlagFalse();
}

}  // namespace

ProbeGuards::ProbeGuards(Mutator& mutator, const RuntimeMethod& method) {
  if (method.flags().has(acc::kAbstract | acc::kNative)) return;
  const Code code = method.owner->file.keepWhole().code(*method.info);
  const ByteSpan bytes = code.bytecode;
  // From each read of such a flag, past the branch that tests it.
  std::map<std::size_t, std::size_t> shortcuts;
  for (std::size_t offset = 0, next = 0; offset < bytes.size(); offset = next) {
    next = offset + instructionLength(bytes, offset);
    if (Opcode{bytes[offset]} == Opcode::Jsr || Opcode{bytes[offset]} == Opcode::JsrW) return;
    if (Opcode{bytes[offset]} != Opcode::Getstatic || next >= bytes.size()) continue;
    const Opcode test{bytes[next]};
    if ((test == Opcode::Ifeq || test == Opcode::Ifne) &&
        isFlagOfFailedProbe(mutator, *method.owner, constantOperand(&bytes[offset]))) {
      shortcuts[offset] =
          test == Opcode::Ifeq ? jumpTargets(bytes, next).front() : next + instructionLength(bytes, next);
    }
  }
  if (shortcuts.empty()) return;
  mayRun_.resize(bytes.size());
  for (std::vector<std::size_t> ways{0}; !ways.empty();) {
    const std::size_t offset = ways.back();
    ways.pop_back();
    if (offset >= bytes.size() || mayRun_[offset]) continue;
    mayRun_[offset] = true;
    for (const std::size_t handler : handlersAround(code, offset)) ways.push_back(handler);
    if (const auto shortcut = shortcuts.find(offset); shortcut != shortcuts.end()) {
      ways.push_back(shortcut->second);
      continue;
    }
    for (const std::size_t target : jumpTargets(bytes, offset)) ways.push_back(target);
    if (fallsThrough(Opcode{bytes[offset]})) ways.push_back(offset + instructionLength(bytes, offset));
  }
}

void excuseProbedClasses(std::span<Problem* const> problems) {
  const auto keyOf = [](const Problem& problem) {
    const std::string_view user = problem.use.className;
    return std::tuple(problem.loader, user.substr(0, user.find('$')), std::string_view(problem.item));
  };
  std::map<std::invoke_result_t<decltype(keyOf), const Problem&>, bool> isAlwaysGuarded;
  for (const Problem* problem : problems) {
    if (problem->use.methodName.empty() || problem->isReflective || missingClassOf(problem->error).empty()) continue;
    isAlwaysGuarded.try_emplace(keyOf(*problem), true).first->second &= problem->isHandled;
  }
  for (Problem* problem : problems) {
    if (!problem->use.methodName.empty() || problem->use.className.find('$') == std::string::npos) continue;
    const auto known = isAlwaysGuarded.find(keyOf(*problem));
    if (known != isAlwaysGuarded.end() && known->second) problem->isHandled = true;
  }
}

}  // namespace classload::vm
