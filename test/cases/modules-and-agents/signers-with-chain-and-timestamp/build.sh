quick=-J-XX:TieredStopAtLevel=1
certify() { # NAME EXTENSIONS [ISSUER]
    openssl req -config openssl.cnf -x509 -newkey rsa:2048 -nodes -days 36500 -subj "/CN=$1" -extensions "$2" \
        -keyout "$1.key" -out "$1.pem" ${3:+-CA "$3.pem" -CAkey "$3.key"}
}
certify Root issuer
certify Branch issuer Root
certify Maker signer Branch
certify Clock clock Root
certify Vendor signer
cat Branch.pem Root.pem >issuers.pem
openssl pkcs12 -export -name maker -inkey Maker.key -in Maker.pem -certfile issuers.pem -passout pass:example -out maker.p12
openssl pkcs12 -export -name vendor -inkey Vendor.key -in Vendor.pem -passout pass:example -out vendor.p12

javac $quick -d classes Main.java lib/Part.java late/Added.java
jar cf lib.jar -C classes lib
python3 with_authority.py jarsigner $quick -keystore maker.p12 -storepass example lib.jar maker
jar uf lib.jar -C classes late
jarsigner $quick -keystore vendor.p12 -storepass example lib.jar vendor
rm -r classes/lib classes/late
