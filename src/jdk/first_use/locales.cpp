#include "jdk/first_use/first_use.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "jdk/lang/frames.hpp"
#include "loader/loaders.hpp"
#include "loader/system_modules.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kLocale = "java/util/Locale";
constexpr std::string_view kEquals = "(Ljava/lang/Object;)Z";

bool isEnglishOrRoot(Thread& thread, Ref locale) {
  const auto is = [&](std::string_view constant) {
    Ref known = getStatic(thread, locale->type(), constant);
    return locale == known || callVirtual<bool>(thread, locale, "equals", kEquals, known);
  };
  return locale != nullptr && (is("ENGLISH") || is("US") || is("ROOT"));
}

/// This fixes the order of the providers, at the same moment as the JDK's own search would.
bool asksCldrFirst(Thread& thread) {
  const RuntimeClass& adapter = initializedBootClass(thread, "sun/util/locale/provider/LocaleProviderAdapter");
  Ref order = getStatic(thread, adapter, "adapterPreference");
  if (order == nullptr) return false;  // its initializer is logging a warning
  Ref first = callVirtual<Ref>(thread, order, "get", "(I)Ljava/lang/Object;", 0);
  return first == getStatic(thread, first->type(), "CLDR");
}

bool isCalledByFormatter(const Thread& thread) {
  const RuntimeClass* caller = callerClass(thread, 1);
  return caller != nullptr && caller->isJdkCode &&
         (caller->name == "java/util/Formatter" || caller->name == "java/util/Formatter$FormatSpecifier");
}

/// To print a number, Formatter loads the locale providers and their bundles. It reads only these four symbols from
/// the result, and never hands that out.
Ref symbolsForFormatter(Thread& thread, const NativeCall& call, Ref locale) {
  if (!isCalledByFormatter(thread) || !thread.world().get<Loaders>().modules().isDefault() ||
      !isEnglishOrRoot(thread, locale) || !asksCldrFirst(thread)) {
    return call.finishInBytecode(thread).as<Ref>();
  }
  Ref symbols = thread.newObject(*call.self.method->owner);
  setField(symbols, "locale", locale);
  setField(symbols, "zeroDigit", u'0');
  setField(symbols, "decimalSeparator", u'.');
  setField(symbols, "groupingSeparator", u',');
  setField(symbols, "minusSign", u'-');
  return symbols;
}

/// The JDK finds the first character that is not of the category Cf, through a stream.
std::optional<char16_t> firstVisibleChar(Thread& /*thread*/, Ref /*symbols*/, Ref text, char16_t /*fallback*/) {
  if (text == nullptr || StringView(text).length() == 0) return std::nullopt;
  constexpr char16_t kPerMille = 0x2030;
  const char16_t first = StringView(text)[0];
  return first < 0x80 || first == kPerMille ? std::optional(first) : std::nullopt;
}

/// Whether the provider lists a language tag that stands for just this locale.
bool listsTagOf(Thread& thread, Ref provider, Ref locale) {
  Ref tag = callVirtual<Ref>(thread, locale, "toLanguageTag", "()Ljava/lang/String;");
  Ref plain = callVirtual<Ref>(thread, locale, "stripExtensions", "()Ljava/util/Locale;");
  return callVirtual<bool>(thread, getField(thread, provider, "langtags"), "contains", kEquals, tag) &&
         callVirtual<bool>(thread, plain, "equals", kEquals,
                           callStatic<Ref>(thread, kLocale, "forLanguageTag", {}, tag));
}

/// For the first Calendar, the JDK makes a Locale of each of its thousand language tags, to look for one among them.
bool isSupportedLocale(Thread& thread, const NativeCall& call, Ref provider, Ref locale) {
  const RuntimeClass& type = provider->type();
  const bool hasCalendarData = type.isJdkCode && (type.name == "sun/util/cldr/CLDRCalendarDataProviderImpl" ||
                                                  type.name == "sun/util/locale/provider/CalendarDataProviderImpl");
  return (hasCalendarData && locale != nullptr && listsTagOf(thread, provider, locale)) ||
         call.finishInBytecode(thread).as<bool>();
}

/// CLDR has the same thousand tags in every category, and yet the JDK makes a set of them for each.
Ref languageTags(Thread& thread, const NativeCall& call, Ref adapter, Ref category) {
  constexpr std::string_view kAll = "AvailableLocales";
  const bool isCldr = adapter->type().isJdkCode && adapter->type().name == "sun/util/cldr/CLDRLocaleProviderAdapter";
  if (!isCldr || category == nullptr || toUtf8(category) == kAll) return call.finishInBytecode(thread).as<Ref>();
  return vm::call<Ref>(thread, *call.self.method, adapter, newString(thread, kAll));
}

}  // namespace

void addLocalePatches(NativeTable& natives) {
  natives.add("java/text/DecimalFormatSymbols",
              {{"getInstance(Ljava/util/Locale;)Ljava/text/DecimalFormatSymbols;", patch<symbolsForFormatter>},
               {"findNonFormatChar", shortcut<firstVisibleChar>}});
  natives.add("java/util/spi/LocaleServiceProvider", {{"isSupportedLocale", patch<isSupportedLocale>}});
  natives.add("sun/util/locale/provider/JRELocaleProviderAdapter", {{"getLanguageTagSet", patch<languageTags>}});
}

}  // namespace classload::vm
