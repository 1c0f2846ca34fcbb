mkdir -p org/w3c/dom
touch org/w3c/dom/Node.class
zip -qr xml-apis.jar org
