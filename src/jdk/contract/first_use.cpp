#include "jdk/contract/contract.hpp"

// The members that spare the JDK some of its work at the first use of locales, services, property files and
// ciphers.
namespace classload::vm::contract {

void declareFirstUseMembers(Contract& contract) {
  contract.use("java/io/BufferedReader", {method("<init>", "(Ljava/io/Reader;)V")});
  contract.use("java/io/StringReader", {method("<init>", "(Ljava/lang/String;)V")});
  contract.use("java/text/DecimalFormatSymbols",
               {field("locale", "Ljava/util/Locale;"), field("zeroDigit", "C"), field("decimalSeparator", "C"),
                field("groupingSeparator", "C"), field("minusSign", "C")});
  contract.use("java/util/LinkedHashSet", {method("<init>", "()V")});
  contract.use("java/util/List", {method("get", "(I)Ljava/lang/Object;")});
  contract.use("java/util/Locale",
               {staticField("ENGLISH", "Ljava/util/Locale;"), staticField("US", "Ljava/util/Locale;"),
                staticField("ROOT", "Ljava/util/Locale;"), method("equals", "(Ljava/lang/Object;)Z"),
                method("toLanguageTag", "()Ljava/lang/String;"), method("stripExtensions", "()Ljava/util/Locale;"),
                staticMethod("forLanguageTag", "(Ljava/lang/String;)Ljava/util/Locale;")});
  contract.use("java/util/Properties$LineReader",
               {field("inByteBuf", "[B"), field("inOff", "I"), field("inLimit", "I")});
  contract.use("java/util/ServiceLoader", {field("loader", "Ljava/lang/ClassLoader;")});
  contract.use("java/util/ServiceLoader$LazyClassPathLookupIterator",
               {field("this$0", "Ljava/util/ServiceLoader;"),
                method("parseLine", "(Ljava/net/URL;Ljava/io/BufferedReader;ILjava/util/Set;)I")});
  contract.use("java/util/Set", {method("contains", "(Ljava/lang/Object;)Z")});
  contract.use("jdk/internal/module/ServicesCatalog$ServiceProvider",
               {method("<init>", "(Ljava/lang/Module;Ljava/lang/String;)V")});
  contract.use("sun/security/jca/ProviderConfig",
               {field("provider", "Ljava/security/Provider;"), field("provName", "Ljava/lang/String;")});
  contract.use("sun/security/jca/ProviderList", {field("configs", "[Lsun/security/jca/ProviderConfig;"),
                                                 staticField("EMPTY_PROVIDER", "Ljava/security/Provider;")});
  contract.use("sun/util/locale/provider/CalendarDataProviderImpl", {field("langtags", "Ljava/util/Set;")});
  contract.use("sun/util/locale/provider/LocaleProviderAdapter",
               {staticField("adapterPreference", "Ljava/util/List;")});
  contract.use("sun/util/locale/provider/LocaleProviderAdapter$Type",
               {staticField("CLDR", "Lsun/util/locale/provider/LocaleProviderAdapter$Type;")});
}

}  // namespace classload::vm::contract
