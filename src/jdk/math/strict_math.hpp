#pragma once

// The functions of StrictMath that are native on JDK 17.
//
// Java defines their results as those of fdlibm 5.3, to the bit. The thresholds, the coefficients and the order of the
// operations are therefore part of the contract: an expression that is equal in algebra may round differently. For the
// same reason, the build forbids the compiler to fuse a multiplication with an addition.
namespace classload::vm::strict {

double sin(double x);
double cos(double x);
double tan(double x);

double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);

double log(double x);
double log10(double x);
double log1p(double x);

double expm1(double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);

}  // namespace classload::vm::strict
