// The text of a PDF, by PDFBox.
#include <classload/classload.hpp>

#include <fstream>
#include <iostream>

namespace cl = classload;

int main() {
  std::ifstream file("receipt.pdf", std::ios::binary);
  cl::Runtime runtime{{.classPath = {"pdfbox2.jar", "fontbox2.jar", "commons-logging.jar"}}};
  const cl::Class documents = runtime.systemLoader()->loadClass("org.apache.pdfbox.pdmodel.PDDocument");
  const auto document = documents.callStatic<cl::Object>("load", cl::inputStream(runtime, file));
  const cl::Object stripper = runtime.systemLoader()->loadClass("org.apache.pdfbox.text.PDFTextStripper").newInstance();
  std::cout << stripper.call<std::string>("getText", document);
  document.call("close");
}
