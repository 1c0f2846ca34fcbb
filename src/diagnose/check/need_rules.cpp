#include "diagnose/check/need_rules.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr Need permission(std::string_view name, std::string_view hint) {
  return {FindingKind::NeedsPermission, name, hint};
}
constexpr Need unsupported(std::string_view what, std::string_view hint) {
  return {FindingKind::Unsupported, what, hint};
}

constexpr Need kRead = permission("read", "unless the files are the JDK's, or on the code's own class path");
constexpr Need kWrite = permission("write", "for the files that it changes; temporary ones are in java.io.tmpdir");
constexpr Need kEnvironment = permission("environment", "or give it `variables`; with neither, there are none");
constexpr Need kUnsafe =
    permission("unsafe", "unless it uses Unsafe only on arrays, its own classes and its own memory");
constexpr Need kStandardInput = permission("standardInput", "without it, System.in is empty");
constexpr Need kConnect =
    permission("connect", "for the hosts that it looks up, connects to or sends to; not for file: or jar: URLs");
constexpr Need kListen = permission("listen", "for the addresses that it binds");
constexpr Need kPrograms = permission("programs", "for the programs that it starts");
constexpr Need kNativeLibraries = permission("nativeLibraries", "such code can crash the host");
constexpr Need kJni{FindingKind::NeedsComponent, "classload::jni",
                    "put jni::extension() in Runtime::Options::extensions"};

constexpr Need kImaging =
    unsupported("imaging", "a BufferedImage's pixels work, but drawing, filters and colour profiles do not");
constexpr Need kImageFiles =
    unsupported("some image formats", "JPEG, and whatever needs a colour profile, cannot be read or written");
constexpr Need kFonts = unsupported("fonts", "text cannot be measured or laid out");
constexpr Need kDesktop = unsupported("windows, printing and sound", "there is never a screen or another device");
constexpr Need kForeignCalls =
    unsupported("foreign calls", "java.lang.foreign can use memory, but call no native function");
constexpr Need kSecurityManager = unsupported("a security manager", "use Permissions instead");
constexpr Need kSignals = unsupported("signal handlers", "the host owns the process's signals");
constexpr Need kThreadStop = unsupported("stopping and suspending threads", "interrupt them instead");
constexpr Need kRedefinition = unsupported("redefining classes", "transform them as they are defined");
constexpr Need kTools = unsupported("HotSpot's tools", "there is no attaching, debugging or flight recording");

struct NeedRule {
  /// A class, or with a '/' at its end a package and all below it.
  std::string_view owner;
  /// Names between blanks, each of which may go on with the start of a descriptor. Empty for all members.
  std::string_view members;
  const Need* need;
  const Need* alsoNeed = nullptr;
};

constexpr std::string_view kFromFile = "<init>(Ljava/io/File; <init>(Ljava/lang/String;";

/// The first rule that fits counts.
constexpr NeedRule kNeedRules[] = {
    {"java/io/FileInputStream", kFromFile, &kRead},
    {"java/io/FileReader", kFromFile, &kRead},
    {"java/io/FileOutputStream", kFromFile, &kWrite},
    {"java/io/FileWriter", kFromFile, &kWrite},
    {"java/io/PrintStream", kFromFile, &kWrite},
    {"java/io/PrintWriter", kFromFile, &kWrite},
    {"java/io/RandomAccessFile", "<init>", &kRead},
    {"java/io/RandomAccessFile", "write writeInt writeLong writeBytes writeUTF setLength", &kWrite},
    {"java/io/File", "createNewFile createTempFile delete deleteOnExit mkdir mkdirs renameTo setLastModified", &kWrite},
    {"java/io/File", "exists isFile isDirectory length lastModified list listFiles", &kRead},
    {"java/nio/file/Files",
     "newOutputStream newBufferedWriter write writeString createFile createDirectory createDirectories createTempFile "
     "createTempDirectory createLink createSymbolicLink delete deleteIfExists move setAttribute setOwner "
     "setLastModifiedTime setPosixFilePermissions copy(Ljava/io/InputStream; copy(Ljava/nio/file/Path;Ljava/nio/file/",
     &kWrite},
    {"java/nio/file/Files", "", &kRead},
    {"java/nio/file/Path", "register toRealPath", &kRead},
    {"java/nio/channels/FileChannel", "open", &kRead},
    {"java/nio/channels/FileChannel", "write truncate", &kWrite},
    {"java/nio/channels/AsynchronousFileChannel", "open", &kRead},
    {"java/nio/channels/AsynchronousFileChannel", "write truncate", &kWrite},
    {"java/util/Scanner", "<init>(Ljava/io/File; <init>(Ljava/nio/file/Path;", &kRead},
    {"java/util/zip/ZipFile", "<init>", &kRead},
    {"java/util/jar/JarFile", "<init>", &kRead},
    {"java/util/logging/FileHandler", "<init>", &kWrite},

    {"java/lang/System", "getenv", &kEnvironment},
    {"java/lang/System", "in", &kStandardInput},
    {"sun/misc/Unsafe", "", &kUnsafe},
    {"sun/reflect/ReflectionFactory", "", &kUnsafe},

    {"java/net/Socket", "connect <init>(Ljava/lang/String; <init>(Ljava/net/InetAddress;", &kConnect},
    {"java/net/ServerSocket", "bind <init>(I", &kListen},
    {"java/net/DatagramSocket", "connect send", &kConnect},
    {"java/net/DatagramSocket", "bind <init>(I <init>(Ljava/net/SocketAddress;", &kListen},
    {"java/net/MulticastSocket", "joinGroup <init>(I <init>(Ljava/net/SocketAddress;", &kListen},
    {"java/net/InetAddress", "getByName getAllByName isReachable", &kConnect},
    {"java/net/URL", "openConnection openStream getContent", &kConnect},
    {"java/net/http/HttpClient", "send sendAsync newWebSocketBuilder", &kConnect},
    {"java/nio/channels/SocketChannel", "connect open(Ljava/net/SocketAddress;", &kConnect},
    {"java/nio/channels/AsynchronousSocketChannel", "connect", &kConnect},
    {"java/nio/channels/DatagramChannel", "connect send", &kConnect},
    {"java/nio/channels/DatagramChannel", "bind", &kListen},
    {"java/nio/channels/ServerSocketChannel", "bind", &kListen},
    {"java/nio/channels/AsynchronousServerSocketChannel", "bind", &kListen},
    {"javax/net/SocketFactory", "createSocket", &kConnect},
    {"javax/net/ServerSocketFactory", "createServerSocket", &kListen},
    {"com/sun/net/httpserver/HttpServer", "create bind", &kListen},
    {"com/sun/net/httpserver/HttpsServer", "create", &kListen},

    {"java/lang/ProcessBuilder", "start startPipeline", &kPrograms},
    {"java/lang/Runtime", "exec", &kPrograms},
    {"java/lang/Runtime", "load loadLibrary", &kJni, &kNativeLibraries},
    {"java/lang/System", "load loadLibrary", &kJni, &kNativeLibraries},

    {"java/awt/image/BufferedImage", "createGraphics getGraphics", &kImaging},
    {"java/awt/image/AffineTransformOp", "filter", &kImaging},
    {"java/awt/image/ConvolveOp", "filter", &kImaging},
    {"java/awt/image/ColorConvertOp", "filter", &kImaging},
    {"java/awt/color/ICC_Profile", "", &kImaging},
    {"java/awt/color/ICC_ColorSpace", "", &kImaging},
    {"java/awt/Graphics", "", &kImaging},
    {"java/awt/Graphics2D", "", &kImaging},
    {"javax/imageio/ImageIO", "read write", &kImageFiles},
    {"javax/imageio/ImageReader", "read readAll readRaster", &kImageFiles},
    {"javax/imageio/ImageWriter", "write", &kImageFiles},
    {"java/awt/Font",
     "createFont createFonts getStringBounds getLineMetrics createGlyphVector layoutGlyphVector canDisplay getFamily "
     "getFontName",
     &kFonts},
    {"java/awt/FontMetrics", "", &kFonts},
    {"java/awt/font/TextLayout", "", &kFonts},
    {"java/awt/font/LineBreakMeasurer", "", &kFonts},
    {"java/awt/GraphicsEnvironment", "getAllFonts getAvailableFontFamilyNames registerFont", &kFonts},
    {"java/awt/Toolkit", "", &kDesktop},
    {"java/awt/Window", "", &kDesktop},
    {"java/awt/Frame", "", &kDesktop},
    {"java/awt/Dialog", "", &kDesktop},
    {"java/awt/Robot", "", &kDesktop},
    {"java/awt/Desktop", "", &kDesktop},
    {"java/awt/print/PrinterJob", "", &kDesktop},
    {"javax/swing/JFrame", "", &kDesktop},
    {"javax/swing/JDialog", "", &kDesktop},
    {"javax/swing/JWindow", "", &kDesktop},
    {"javax/swing/JOptionPane", "", &kDesktop},
    {"javax/sound/sampled/AudioSystem", "getLine getClip getMixer getSourceDataLine getTargetDataLine", &kDesktop},

    {"java/lang/foreign/Linker", "", &kForeignCalls},
    {"java/lang/foreign/SymbolLookup", "libraryLookup", &kForeignCalls},
    {"java/lang/System", "setSecurityManager", &kSecurityManager},
    {"sun/misc/Signal", "handle raise", &kSignals},
    {"java/lang/Thread", "stop suspend resume", &kThreadStop},
    {"java/lang/instrument/Instrumentation", "redefineClasses retransformClasses", &kRedefinition},
    {"com/sun/tools/attach/", "", &kTools},
    {"com/sun/jdi/", "", &kTools},
    {"jdk/jfr/Recording", "", &kTools},
    {"jdk/jfr/consumer/RecordingStream", "", &kTools},
};

bool namesMember(std::string_view pattern, const NameAndType& member) {
  if (!pattern.starts_with(member.name)) return false;
  const std::string_view rest = pattern.substr(member.name.size());
  return rest.empty() || (rest.starts_with('(') && member.descriptor.starts_with(rest));
}

bool fits(const NeedRule& rule, std::string_view owner, const NameAndType& member) {
  if (rule.owner.ends_with('/') ? !owner.starts_with(rule.owner) : owner != rule.owner) return false;
  return rule.members.empty() || std::ranges::any_of(splitAtAny(rule.members, " "), [&](std::string_view pattern) {
           return namesMember(pattern, member);
         });
}

}  // namespace

std::string_view titleOf(const Need& need) {
  if (need.kind == FindingKind::Unsupported) return "Unsupported";
  return need.kind == FindingKind::NeedsComponent ? "NeedsComponent" : "NeedsPermission";
}

std::vector<const Need*> needsOf(std::string_view owner, const NameAndType& member) {
  for (const NeedRule& rule : kNeedRules) {
    if (!fits(rule, owner, member)) continue;
    return rule.alsoNeed != nullptr ? std::vector{rule.need, rule.alsoNeed} : std::vector{rule.need};
  }
  return {};
}

}  // namespace classload::vm
