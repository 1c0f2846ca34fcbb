#include "jdk/contract/contract.hpp"

// The members that C++ relies on in java.io, java.nio and their implementations in sun.nio.
namespace classload::vm::contract {

void declareIoMembers(Contract& contract) {
  contract.use("java/io/File", {field("path", "Ljava/lang/String;")});
  contract.require("java/io/FileDescriptor", {
                                                 field("fd", "I"),
                                                 field("append", "Z"),
                                                 staticField("in", "Ljava/io/FileDescriptor;"),
                                                 staticField("out", "Ljava/io/FileDescriptor;"),
                                                 staticField("err", "Ljava/io/FileDescriptor;"),
                                             });
  contract.use("java/io/InputStream", {
                                          method("<init>", "()V"),
                                          method("readAllBytes", "()[B"),
                                          method("close", "()V"),
                                      });
  contract.require("java/io/FileInputStream",
                   {field("fd", "Ljava/io/FileDescriptor;"), method("<init>", "(Ljava/io/FileDescriptor;)V")});
  contract.require("java/io/FileOutputStream",
                   {field("fd", "Ljava/io/FileDescriptor;"), method("<init>", "(Ljava/io/FileDescriptor;)V")});
  contract.use("java/io/RandomAccessFile", {field("fd", "Ljava/io/FileDescriptor;")});
  contract.require("java/io/BufferedInputStream", {method("<init>", "(Ljava/io/InputStream;)V")});
  contract.require("java/io/BufferedOutputStream", {method("<init>", "(Ljava/io/OutputStream;I)V")});
  contract.use("java/io/ByteArrayInputStream", {method("<init>", "([B)V")});
  contract.require("java/io/PrintStream", {method("<init>", "(Ljava/io/OutputStream;ZLjava/nio/charset/Charset;)V"),
                                           method("flush", "()V"), method("writeBytes", "([B)V")});
  contract.use("java/nio/ByteBuffer",
               {method("get", "(I[B)Ljava/nio/ByteBuffer;"), method("asReadOnlyBuffer", "()Ljava/nio/ByteBuffer;"),
                field("hb", "[B"), field("isReadOnly", "Z")});
  contract.use("java/nio/Buffer", {field("address", "J"), field("capacity", "I")});
  contract.use("java/nio/DirectByteBuffer",
               {method("<init>", "(JJ)V", since(21)), method("<init>", "(JI)V", upTo(17))});
  contract.require("java/nio/charset/Charset",
                   {
                       staticField("defaultCharset", "Ljava/nio/charset/Charset;"),
                       staticField("standardProvider", "Ljava/nio/charset/spi/CharsetProvider;"),
                       staticMethod("lookup", "(Ljava/lang/String;)Ljava/nio/charset/Charset;"),
                   });
  contract.use("java/nio/charset/spi/CharsetProvider",
               {method("charsetForName", "(Ljava/lang/String;)Ljava/nio/charset/Charset;")});
  contract.require("sun/nio/cs/UTF_8", {staticField("INSTANCE", "Lsun/nio/cs/UTF_8;")});
  contract.use("sun/nio/ch/FileChannelImpl", {field("fd", "Ljava/io/FileDescriptor;")});
  contract.use("sun/nio/ch/FileKey", {field("st_dev", "J"), field("st_ino", "J")});
  contract.use("sun/nio/fs/UnixConstants", {staticField("O_DIRECT", "I"), staticField("O_NOFOLLOW", "I")});
  contract.use("sun/nio/fs/UnixException", {method("<init>", "(I)V")});
  contract.use("sun/nio/fs/UnixFileAttributes",
               {
                   field("st_mode", "I"),
                   field("st_nlink", "I"),
                   field("st_uid", "I"),
                   field("st_gid", "I"),
                   field("st_ino", "J"),
                   field("st_dev", "J"),
                   field("st_rdev", "J"),
                   field("st_size", "J"),
                   field("st_atime_sec", "J"),
                   field("st_atime_nsec", "J"),
                   field("st_mtime_sec", "J"),
                   field("st_mtime_nsec", "J"),
                   field("st_ctime_sec", "J"),
                   field("st_ctime_nsec", "J"),
                   field("st_birthtime_sec", "J"),
                   ifPresent(field("st_birthtime_nsec", "J", since(25).orBackported())),
                   ifPresent(field("birthtime_available", "Z", since(25).orBackported())),
               });
  contract.use("sun/nio/fs/UnixFileStoreAttributes", {
                                                         field("f_frsize", "J"),
                                                         field("f_blocks", "J"),
                                                         field("f_bfree", "J"),
                                                         field("f_bavail", "J"),
                                                     });
  contract.use("sun/nio/fs/UnixMountEntry", {
                                                field("name", "[B"),
                                                field("dir", "[B"),
                                                field("fstype", "[B"),
                                                field("opts", "[B"),
                                            });
}

}  // namespace classload::vm::contract
