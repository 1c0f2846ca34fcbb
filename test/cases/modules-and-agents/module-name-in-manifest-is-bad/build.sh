mkdir META-INF
echo 'Automatic-Module-Name: acme.2d-tools' > META-INF/MANIFEST.MF
zip -qr lib.jar META-INF
