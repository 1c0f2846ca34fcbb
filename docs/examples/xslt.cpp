// An XSLT transformation by the Saxon in a plug-in's loader, between C++ streams.
#include <classload/classload.hpp>

#include <iostream>
#include <sstream>

namespace cl = classload;

int main() {
  std::istringstream xml("<cart><line price='450'/><line price='100'/></cart>");
  std::istringstream xsl(R"(<transform version="3.0" xmlns="http://www.w3.org/1999/XSL/Transform">
      <output method="text"/><template match="/" expand-text="yes">{sum(//@price)} cents&#10;</template></transform>)");
  cl::Runtime runtime;
  const cl::Plugin saxon{cl::UrlClassLoader::create("saxon", runtime.systemLoader(), {"Saxon-HE.jar"})};
  const cl::Class source = saxon.loader()->loadClass("javax.xml.transform.stream.StreamSource");
  const cl::Class result = saxon.loader()->loadClass("javax.xml.transform.stream.StreamResult");
  const cl::Object factory = saxon.loader()->services("javax.xml.transform.TransformerFactory").at(0);
  factory.call<cl::Object>("newTransformer", source.newInstance(cl::inputStream(runtime, xsl)))
      .call("transform", source.newInstance(cl::inputStream(runtime, xml)),
            result.newInstance(cl::outputStream(runtime, std::cout)));
}
