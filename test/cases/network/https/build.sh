javac -d classes Main.java
# The usual 10,000 rounds on the password would take most of the time.
keytool -J-Dkeystore.pkcs12.keyPbeIterationCount=1 -J-Dkeystore.pkcs12.certPbeIterationCount=1 -J-Dkeystore.pkcs12.macIterationCount=1 \
    -genkeypair -keystore keys.p12 -storepass secret -keyalg EC -dname CN=localhost -ext san=dns:localhost -validity 36500
