javac="javac -J-XX:TieredStopAtLevel=1 -nowarn"
mkdir mods more
$javac -d plain plain/util/*.java
(cd plain && zip -qr ../mods/-my_util..kit-2.0.1-beta.jar util META-INF/services data -x '*.java')
(cd named && zip -qr ../mods/whatever-7.jar .)
$javac -p mods -d built --module-version 1.5 --module-source-path src -m app,api,base,impl,optional,unused
cp -r resources/. built/api
$javac -d v11 newer/base/Value.java
mkdir -p multi/META-INF/versions/11
cp -r v11/base built/base/module-info.class multi/META-INF/versions/11
cp -r built/base/base multi
echo 'Multi-Release: true' > multi/META-INF/MANIFEST.MF
(cd multi && zip -qr ../mods/base.jar .)
(cd built/api && zip -qr ../../mods/api.jar .)
cp mods/api.jar more/hidden-copy.jar
echo 'not a module' > mods/README
mv built/app built/optional built/unused mods
mv built/impl more
echo 'in a folder' > mods/app/app/own.txt
