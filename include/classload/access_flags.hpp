#pragma once

/// Access flags of classes and members, to be joined with `|` (JVMS tables 4.1-B, 4.5-A and 4.6-A). Some bits mean one
/// thing on a class, another on a field, and a third on a method.
namespace classload::access_flag {
inline constexpr unsigned kPackage = 0;            ///< none of public, private and protected
inline constexpr unsigned kPublic = 0x0001;        ///< ACC_PUBLIC
inline constexpr unsigned kPrivate = 0x0002;       ///< ACC_PRIVATE
inline constexpr unsigned kProtected = 0x0004;     ///< ACC_PROTECTED
inline constexpr unsigned kStatic = 0x0008;        ///< ACC_STATIC
inline constexpr unsigned kFinal = 0x0010;         ///< ACC_FINAL
inline constexpr unsigned kSuper = 0x0020;         ///< ACC_SUPER, of a class
inline constexpr unsigned kSynchronized = 0x0020;  ///< ACC_SYNCHRONIZED, of a method
inline constexpr unsigned kVolatile = 0x0040;      ///< ACC_VOLATILE, of a field
inline constexpr unsigned kBridge = 0x0040;        ///< ACC_BRIDGE, of a method
inline constexpr unsigned kTransient = 0x0080;     ///< ACC_TRANSIENT, of a field
inline constexpr unsigned kVarargs = 0x0080;       ///< ACC_VARARGS, of a method
inline constexpr unsigned kNative = 0x0100;        ///< ACC_NATIVE
inline constexpr unsigned kInterface = 0x0200;     ///< ACC_INTERFACE
inline constexpr unsigned kAbstract = 0x0400;      ///< ACC_ABSTRACT
inline constexpr unsigned kStrict = 0x0800;        ///< ACC_STRICT
inline constexpr unsigned kSynthetic = 0x1000;     ///< ACC_SYNTHETIC
inline constexpr unsigned kAnnotation = 0x2000;    ///< ACC_ANNOTATION
inline constexpr unsigned kEnum = 0x4000;          ///< ACC_ENUM
inline constexpr unsigned kModule = 0x8000;        ///< ACC_MODULE
}  // namespace classload::access_flag
