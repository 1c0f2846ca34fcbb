#include "generated/grammar.hpp"

#include <cctype>
#include <map>

#include "base/text.hpp"
#include "classfile/descriptor.hpp"

namespace classload::test {
namespace {

using vm::concat;

class Grammar {
 public:
  Grammar() {
    addArithmetic();
    addConversions();
    addChoices();
    addFields();
    addArrays();
    addObjects();
    addNumberLibrary();
    addTextLibrary();
    addObjectLibrary();
    addHandles();
  }

  const std::vector<Rule>& of(char type, RuleKind kind) const {
    static const std::vector<Rule> kNone;
    const auto found = rules_.find({type, kind});
    return found != rules_.end() ? found->second : kNone;
  }

 private:
  using enum RuleKind;

  void add(char type, RuleKind kind, const std::string& code) { rules_[{stackTypeOf(type), kind}].push_back(code); }

  /// A call whose arguments are any values of its parameters' types.
  void addStatic(char result, const std::string& method, std::string_view parameters) {
    std::string code;
    std::string descriptor;
    for (const char type : parameters) {
      code += concat('%', type, type == 'C' ? ", i2c, " : ", ");
      descriptor += descriptorFor(type);
    }
    add(result, Library, concat(code, "invokestatic ", method, " (", descriptor, ')', descriptorFor(result)));
  }

  void addOperator(char type, std::string_view name, char rightType) {
    const std::string instruction = concat(prefixOf(type), name);
    add(type, Plain, concat('%', type, ", %", rightType, ", ", instruction));
    add(type, Plain, concat('%', type, ", %#", rightType, ", ", instruction));
    add(type, Plain, concat("%#", type, ", %", rightType, ", ", instruction));
  }

  void addArithmetic() {
    for (const char type : {'I', 'J', 'F', 'D'}) {
      const char prefix = prefixOf(type);
      for (const char* name : {"add", "sub", "mul"}) addOperator(type, name, type);
      add(type, Plain, concat('%', type, ", ", prefix, "neg"));
      add(type, Plain, concat('%', type, slotsFor(type) == 2 ? ", dup2, " : ", dup, ", prefix, "mul"));
    }
    for (const char type : {'I', 'J'}) {
      for (const char* name : {"and", "or", "xor"}) addOperator(type, name, type);
      for (const char* name : {"shl", "shr", "ushr"}) addOperator(type, name, 'I');
      for (const char* name : {"div", "div", "rem", "rem"}) {
        add(type, Plain, concat('%', type, ", %/", type, ", ", prefixOf(type), name));
      }
    }
    for (const char type : {'F', 'D'}) {
      for (const char* name : {"div", "rem"}) addOperator(type, name, type);
      for (const char* name : {"cmpl", "cmpg"})
        add('I', Plain, concat('%', type, ", %", type, ", ", prefixOf(type), name));
    }
    add('I', Plain, "%J, %J, lcmp");
  }

  void addConversions() {
    for (const char from : {'I', 'J', 'F', 'D'}) {
      for (const char to : {'I', 'J', 'F', 'D'}) {
        if (from != to) add(to, Plain, concat('%', from, ", ", prefixOf(from), '2', prefixOf(to)));
      }
    }
    for (const char* narrowing : {"i2b", "i2c", "i2s"}) add('I', Plain, concat("%I, ", narrowing));
    add('J', Plain, "%I, i2l, ldc2_w 4294967295L, land");
    add('J', Plain, "%J, l2i, i2l");
  }

  // These branch, loop and call while values are on the operand stack.
  void addChoices() {
    for (const char type : std::string_view("IIJFDNTOia")) {
      add(type, Plain, concat("%?@a, %", type, ", goto @b, @a:, %", type, ", @b:"));
      add(type, Plain, concat('%', type, ", %;"));
      add(type, Plain, concat('%', type, slotsFor(type) == 2 ? ", dup2, %=" : ", dup, %=", type));
    }
    add('I', Plain, "%?@a, iconst_0, goto_w @b, @a:, iconst_1, @b:");
    add('I', Plain, "%I, dup, ifge @a, ineg, @a:");
  }

  void addFields() {
    for (const char type : kAllTypes) {
      const std::string tail = concat(type, ' ', descriptorFor(type));
      add(type, Leaf, concat("getstatic g.Main.final", tail));
      for (const char* kind : {"plain", "volatile"}) {
        add(type, Leaf, concat("getstatic g.Main.", kind, tail));
        if (kInstanceFieldTypes.find(type) == std::string_view::npos) continue;
        add('V', Plain, concat('%', type, ", putstatic g.Main.", kind, tail));
        add(type, Plain, concat("%!N, getfield g.Base.", kind, tail));
        add('V', Plain, concat("%!N, %", type, ", putfield g.Base.", kind, tail));
      }
    }
    add('I', Plain, "%!N, getfield g.Base.number I");
  }

  void addArrays() {
    for (const char element : std::string_view("ZBCSIJFDO")) {
      const char array = element == 'O' ? 'a' : static_cast<char>(std::tolower(element));
      const char prefix = array == 'z' ? 'b' : array == 'j' ? 'l' : array;
      const std::string descriptor = descriptorFor(array);
      const std::string make =
          element == 'O' ? "anewarray java.lang.Object" : concat("newarray ", vm::primitiveName(element));
      for (int weight = 0; weight < 2; ++weight) {
        add(element, Plain, concat("%!", array, ", %x, ", prefix, "aload"));
        add('V', Plain, concat("%!", array, ", %x, %", element, ", ", prefix, "astore"));
      }
      add('V', Plain, concat("%!", array, ", %x, dup2, ", prefix, "aload, %;, ", prefix, "astore"));
      add('V', Plain, concat('%', array, ", putstatic g.Main.plain", array, ' ', descriptor));
      add('I', Plain, concat("%!", array, ", arraylength"));
      add('O', Plain, concat('%', array));
      add(array, Plain, concat("%n, ", make));
      add(array, Library,
          concat("%!", array, ", invokevirtual ", descriptor, ".clone ()Ljava/lang/Object;, checkcast ", descriptor));
      add(array, Library, concat("iconst_2, %n, multianewarray [", descriptor, " 2, iconst_1, aaload"));
      add(array, Leaf,
          concat("bipush 9, ", make, ", invokestatic Support.filled (Ljava/lang/Object;)Ljava/lang/Object;, checkcast ",
                 descriptor));
      add('V', Library,
          concat("%!", array, ", %x, %", array,
                 ", iconst_0, iconst_1, invokestatic java.lang.System.arraycopy "
                 "(Ljava/lang/Object;ILjava/lang/Object;II)V"));
    }
    for (const char* component : {"g.Base", "g.Face", "java.lang.String", "java.lang.Comparable", "[I"}) {
      add('O', Plain, concat("%n, anewarray ", component));
      add('V', Faulty, concat("%n, anewarray ", component, ", dup, %x, %O, aastore, %=O"));
    }
    add('V', Plain, "%n, anewarray g.Face, dup, %x, %N, aastore, %=O");
    add('V', Plain, "%n, anewarray g.Base, dup, %x, %N, aastore, %=O");
    add('O', Plain, "%I, sipush 1023, iand, newarray long");
    add('O', Plain, "iconst_0, newarray byte");
    // Only a register holds the first array while the next object is made.
    for (const char* next :
         {"new java.lang.Object", "bipush 8, newarray long", "iconst_1, iconst_1, multianewarray [[I 2"}) {
      const std::string twice = concat(next, ", pop, ", next, ", pop");
      add('I', Plain,
          concat("%I, bipush 8, newarray int, dup_x1, swap, iconst_3, swap, iastore, ", twice, ", iconst_3, iaload"));
      add('J', Plain, concat("bipush 8, newarray long, dup, iconst_1, %#J, lastore, ", twice, ", iconst_1, laload"));
    }
  }

  void addObjects() {
    for (const char* type : {"g.Base",
                             "g.Face",
                             "g.Marker",
                             "g.Sub0",
                             "g.Sub1",
                             "g.Sub3",
                             "g.Sub5",
                             "Support$Shape",
                             "java.lang.Object",
                             "java.lang.String",
                             "java.lang.Number",
                             "java.lang.Comparable",
                             "java.lang.Cloneable",
                             "[I",
                             "[B",
                             "[[I",
                             "[Ljava/lang/Object;",
                             "[[Ljava/lang/Object;",
                             "[Lg/Base;",
                             "[LSupport$Shape;",
                             "[Ljava/lang/Comparable;"}) {
      add('I', Plain, concat(type[0] == 'g' && type[2] != 'B' ? "%!N" : "%O", ", instanceof ", type));
      add('O', Plain, concat("%O, dup, instanceof ", type, ", ifeq @a, checkcast ", type, ", @a:"));
      add('O', Faulty, concat(type[0] == 'g' ? "%N" : "%O", ", checkcast ", type));
    }
    for (int weight = 0; weight < 8; ++weight) add('O', Plain, weight < 6 ? "%N" : "%T");
    add('N', Plain, "%O, dup, instanceof g.Base, ifne @a, pop, %N, @a:, checkcast g.Base");
    add('N', Plain, "new g.Base, dup, %I, invokespecial g.Base.<init> (I)V");
    add('N', Leaf, "invokestatic g.Main.make ()Lg/Base;");
    add('O', Faulty, "%O, checkcast g.Missing, checkcast java.lang.Object");
    add('I', Faulty, "getstatic g.Main.missing I");
    add('I', Faulty, "%O, checkcast java.lang.Object, invokeinterface Support$Shape.number ()I");
    add('I', Plain, "%!N, invokeinterface Support$Shape.number ()I");
    add('I', Plain, "%!N, %I, invokeinterface Support$Shape.scaled (I)I");
    add('I', Plain, "%!N, %I, invokevirtual g.Base.scaled (I)I");
    add('I', Plain, "%!N, %I, invokestatic Support.scale (LSupport$Shape;I)I");
    add('I', Plain, "%!N, %N, invokeinterface Support$Shape.equals (Ljava/lang/Object;)Z");
    add('I', Plain, "%!N, %I, invokeinterface Support$Shape.skewed (I)I");
    add('I', Plain, "%!N, %I, invokeinterface Support$Solid.skewed (I)I");
    add('V', Faulty, "%N, monitorexit");
    add('V', Faulty, "invokestatic Support.isRare ()Z, ifeq @a, aconst_null, athrow, @a:, nop");
    for (const char* type : {"java.lang.IllegalStateException", "java.lang.ArithmeticException", "java.lang.Error"}) {
      add('V', Faulty,
          concat("%?@a, new ", type, ", dup, %T, invokespecial ", type,
                 ".<init> (Ljava/lang/String;)V, athrow, @a:, nop"));
    }
    add('I', Leaf, "invokestatic Support.anInt ()I");
    add('J', Leaf, "invokestatic Support.aLong ()J");
    add('F', Leaf, "invokestatic Support.aFloat ()F");
    add('D', Leaf, "invokestatic Support.aDouble ()D");
    add('T', Leaf, "invokestatic Support.aText ()Ljava/lang/String;");
    add('O', Leaf, "invokestatic Support.anObject ()Ljava/lang/Object;");
  }

  void addNumberLibrary() {
    for (const char type : {'I', 'J', 'F', 'D'}) {
      for (const char* name : {"min", "max"}) addStatic(type, concat("java.lang.Math.", name), concat(type, type));
      addStatic(type, "java.lang.Math.abs", concat(type));
    }
    for (const char type : {'I', 'J'}) {
      const std::string owner = type == 'I' ? "java.lang.Integer." : "java.lang.Long.";
      for (const char* name : {"numberOfLeadingZeros", "numberOfTrailingZeros", "bitCount", "signum", "hashCode"}) {
        addStatic('I', owner + name, concat(type));
      }
      for (const char* name : {"rotateLeft", "rotateRight"}) addStatic(type, owner + name, concat(type, 'I'));
      for (const char* name : {"reverseBytes", "highestOneBit"}) addStatic(type, owner + name, concat(type));
      for (const char* name : {"compare", "compareUnsigned"}) addStatic('I', owner + name, concat(type, type));
      add(type, Library,
          concat('%', type, ", %/", type, ", invokestatic java.lang.Math.floorMod (", type, type, ')', type));
      add(type, Faulty,
          concat('%', type, ", %", type, ", invokestatic java.lang.Math.addExact (", type, type, ')', type));
    }
    for (const char* name : {"sqrt", "floor", "ceil", "rint"}) addStatic('D', concat("java.lang.Math.", name), "D");
    addStatic('J', "java.lang.Math.round", "D");
    addStatic('J', "java.lang.Math.multiplyHigh", "JJ");
    addStatic('I', "java.lang.Double.compare", "DD");
    addStatic('Z', "java.lang.Float.isNaN", "F");
    addStatic('F', "java.lang.Float.intBitsToFloat", "I");
    addStatic('D', "java.lang.Double.longBitsToDouble", "J");
    addStatic('I', "java.lang.Float.floatToIntBits", "F");
    addStatic('J', "java.lang.Double.doubleToLongBits", "D");
    add('I', Library, "%F, invokestatic Support.withoutNaN (F)F, invokestatic java.lang.Float.floatToRawIntBits (F)I");
    add('J', Library,
        "%D, invokestatic Support.withoutNaN (D)D, invokestatic java.lang.Double.doubleToRawLongBits (D)J");
    add('I', Library, "%x, bipush 8, invokestatic java.util.Objects.checkIndex (II)I");
    add('I', Faulty, "%I, %I, invokestatic java.util.Objects.checkIndex (II)I");
    add('I', Library, "%x, iconst_1, bipush 8, invokestatic java.util.Objects.checkFromIndexSize (III)I");
  }

  void addTextLibrary() {
    const std::string call = "invokevirtual java.lang.String.";
    const std::string clip = ", invokestatic Support.clipped (Ljava/lang/String;)Ljava/lang/String;";
    for (int weight = 0; weight < 4; ++weight) add('I', Library, concat("%!T, %x, ", call, "charAt (I)C"));
    for (const char* method : {"length ()I", "length ()I", "hashCode ()I", "isEmpty ()Z"}) {
      add('I', Library, concat("%!T, ", call, method));
    }
    add('I', Library, concat("%!T, %O, ", call, "equals (Ljava/lang/Object;)Z"));
    add('I', Library, concat("%!T, %!T, ", call, "compareTo (Ljava/lang/String;)I"));
    add('I', Library, concat("%!T, %I, %I, ", call, "indexOf (II)I"));
    add('I', Library, concat("%!T, %T, %I, ", call, "startsWith (Ljava/lang/String;I)Z"));
    add('I', Library, "%!T, %x, invokeinterface java.lang.CharSequence.charAt (I)C");
    add('I', Library, "%!T, invokevirtual java.lang.Object.hashCode ()I");
    add('c', Library, concat("%!T, ", call, "toCharArray ()[C"));
    add('T', Library, concat("%!T, %T, ", call, "concat (Ljava/lang/String;)Ljava/lang/String;", clip));
    add('T', Library,
        concat("new java.lang.StringBuilder, dup, %T, invokespecial java.lang.StringBuilder.<init> "
               "(Ljava/lang/String;)V, %I, i2c, invokevirtual java.lang.StringBuilder.append "
               "(C)Ljava/lang/StringBuilder;, invokevirtual java.lang.Object.toString ()Ljava/lang/String;",
               clip));
    for (const char* name : {"isDigit", "isLetter", "isWhitespace"})
      addStatic('Z', concat("java.lang.Character.", name), "C");
    addStatic('C', "java.lang.Character.toUpperCase", "C");
  }

  void addObjectLibrary() {
    const std::string getClass = "invokevirtual java.lang.Object.getClass ()Ljava/lang/Class;";
    const std::string toBoolean = ", if_acmpeq @a, iconst_0, goto @b, @a:, iconst_1, @b:";
    add('I', Library, concat("%!N, ", getClass, ", %N, ", getClass, toBoolean));
    add('I', Library, concat("%!N, ", getClass, ", ldc class g.Sub0", toBoolean));
    add('I', Library, "ldc class g.Face, %O, invokevirtual java.lang.Class.isInstance (Ljava/lang/Object;)Z");
    add('I', Library,
        "%!N, dup, invokevirtual java.lang.Object.hashCode ()I, swap, invokestatic java.lang.System.identityHashCode "
        "(Ljava/lang/Object;)I, isub");
    add('I', Library,
        "%I, invokestatic java.lang.Integer.valueOf (I)Ljava/lang/Integer;, %;, invokevirtual "
        "java.lang.Number.intValue ()I");
    add('O', Library, "%J, invokestatic java.lang.Long.valueOf (J)Ljava/lang/Long;");
    add('N', Library,
        "%!N, invokestatic java.util.Objects.requireNonNull (Ljava/lang/Object;)Ljava/lang/Object;, checkcast g.Base");
    add('N', Library,
        "ldc class g.Base, %N, invokevirtual java.lang.Class.cast (Ljava/lang/Object;)Ljava/lang/Object;, checkcast "
        "g.Base");
    add('I', Library, "%N, invokestatic java.lang.Thread.holdsLock (Ljava/lang/Object;)Z");
    add('V', Library, "%!i, %I, invokestatic java.util.Arrays.fill ([II)V");
    add('V', Library, "%!N, invokevirtual g.Base.show ()V");
    add('J', Faulty,
        "%J, invokestatic Support.isOverflowDue ()Z, ifeq @a, invokestatic Support.afterOverflow (J)J, @a:");
    addStatic('I', "Support.kindOf", "O");
    addStatic('I', "Support.callers", "");
    addStatic('Z', "java.util.Objects.equals", "OO");
    addStatic('Z', "java.util.Arrays.equals", "bb");
  }

  void addHandles() {
    const std::string handle = " Ljava/lang/invoke/VarHandle;, ";
    const std::string call = "invokevirtual java.lang.invoke.VarHandle.";
    const std::string ints = concat("getstatic Support$Handles.INTS", handle, "%!i, %x, ");
    const std::string longs = concat("getstatic Support$Handles.LONGS", handle, "%!j, %x, ");
    const std::string objects = concat("getstatic Support$Handles.OBJECTS", handle, "%!a, %x, ");
    add('I', Handle, concat(ints, call, "getVolatile ([II)I"));
    add('I', Handle, concat(ints, "%I, ", call, "getAndAdd ([III)I"));
    add('I', Handle, concat(ints, "%I, %I, ", call, "compareAndSet ([IIII)Z"));
    add('V', Handle, concat(ints, "%I, ", call, "setRelease ([III)V"));
    add('J', Handle, concat(longs, "%J, ", call, "getAndSet ([JIJ)J"));
    add('J', Handle, concat(longs, "%J, %J, ", call, "compareAndExchange ([JIJJ)J"));
    add('O', Handle,
        concat(objects, "%O, ", call, "getAndSet ([Ljava/lang/Object;ILjava/lang/Object;)Ljava/lang/Object;"));
    add('T', Handle, "%I, %T, %J, invokestatic Support.joined (ILjava/lang/String;J)Ljava/lang/String;");
    add('J', Handle,
        "%I, %I, %I, %I, %J, %F, %D, %O, invokestatic Support.capturing "
        "(ZBCSJFDLjava/lang/Object;)Ljava/util/function/LongSupplier;, %;, invokeinterface "
        "java.util.function.LongSupplier.getAsLong ()J");
    for (int weight = 0; weight < 3; ++weight) {
      add('I', Handle,
          "%N, %J, invokestatic Support.operator (LSupport$Shape;J)Ljava/util/function/IntBinaryOperator;, %I, %I, "
          "invokeinterface java.util.function.IntBinaryOperator.applyAsInt (II)I");
    }
  }

  std::map<std::pair<char, RuleKind>, std::vector<Rule>> rules_;
};

std::vector<std::string> withEach(std::vector<std::string> instructions, std::string_view prefix,
                                  std::initializer_list<std::string_view> operands, std::string_view suffix = "") {
  for (const std::string_view operand : operands) instructions.push_back(concat(prefix, operand, suffix));
  return instructions;
}

std::map<char, std::vector<std::string>> makeConstants() {
  const std::initializer_list<std::string_view> extremes{"NaN", "POSITIVE_INFINITY", "NEGATIVE_INFINITY", "MIN_VALUE",
                                                         "MAX_VALUE"};
  const std::initializer_list<std::string_view> fractions{"-0.0", "-1.0", "0.1", "-2.5", "2147483648.0", "-9.3e18"};
  std::vector<std::string> ints = withEach({}, "iconst_", {"0", "1", "2", "3", "4", "5", "m1"});
  ints =
      withEach(ints, "bipush ", {"-128", "-8", "-2", "7", "8", "9", "10", "16", "31", "32", "33", "63", "64", "127"});
  ints = withEach(ints, "sipush ", {"-32768", "-129", "128", "255", "256", "1000", "32767"});
  ints = withEach(ints, "ldc ", {"65535", "65536", "1073741824", "2147483647", "-2147483647", "-1640531527"});
  return {
      {'I', withEach(ints, "ldc_w ", {"-2147483648"})},
      {'J', withEach({"lconst_0", "lconst_1"}, "ldc2_w ",
                     {"-1", "2", "3", "-7", "10", "64", "255", "2147483647", "2147483648", "-2147483648", "-2147483649",
                      "4294967295", "4294967296", "4611686018427387904", "9223372036854775807", "-9223372036854775808",
                      "-7046029254386353131"},
                     "L")},
      {'F', withEach(withEach({"fconst_0", "fconst_1", "fconst_2"}, "ldc ", fractions, "f"),
                     "getstatic java.lang.Float.", extremes, " F")},
      {'D', withEach(withEach({"dconst_0", "dconst_1"}, "ldc2_w ", fractions), "getstatic java.lang.Double.", extremes,
                     " D")},
      {'T', withEach({}, "ldc \"", {"abcdefgh", "a longer constant", "größer als", "世界 is wide"}, "\"")},
      {'O', {"aconst_null", "ldc \"abcdefgh\""}},
  };
}

}  // namespace

std::string descriptorFor(char type) {
  switch (type) {
    case 'N': return "Lg/Base;";
    case 'T': return "Ljava/lang/String;";
    case 'O': return "Ljava/lang/Object;";
    case 'a': return "[Ljava/lang/Object;";
    default:
      return std::islower(type) != 0 ? std::string{'[', static_cast<char>(std::toupper(type))} : std::string{type};
  }
}

char stackTypeOf(char type) { return std::string_view("ZBCS").find(type) != std::string_view::npos ? 'I' : type; }

char prefixOf(char type) {
  const std::size_t index = std::string_view("IJFD").find(stackTypeOf(type));
  return index != std::string_view::npos ? "ilfd"[index] : 'a';
}

unsigned slotsFor(char type) { return type == 'J' || type == 'D' ? 2 : 1; }

const std::vector<Rule>& rulesFor(char type, RuleKind kind) {
  static const Grammar kGrammar;
  return kGrammar.of(type, kind);
}

const std::vector<std::string>& constantsOf(char type) {
  static const auto kConstants = makeConstants();
  return kConstants.at(type);
}

}  // namespace classload::test
