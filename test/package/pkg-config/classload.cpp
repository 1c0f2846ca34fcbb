#include <classload/classload.hpp>

int main() {
  classload::Runtime runtime{{.classPath = {"commons-codec.jar"}}};
  return runtime.systemLoader()->tryLoadClass("org.apache.commons.codec.Encoder") ? 0 : 1;
}
