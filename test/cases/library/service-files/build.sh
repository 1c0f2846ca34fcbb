set -e
javac -J-XX:TieredStopAtLevel=1 -d classes Main.java
mkdir -p one/META-INF/services two/META-INF/services
printf '# a comment\r\n\r\n  Main$Second # another\rMain$Second' >'one/META-INF/services/Main$Plain'
printf 'Main$First\nMain$Second\n' >'two/META-INF/services/Main$Plain'
printf '# caf\303\251\nMain$First\n' >'one/META-INF/services/Main$Accented'
printf 'Main$First\n\ntwo words\n' >'two/META-INF/services/Main$Broken'
(cd one && zip -qr ../one.jar META-INF)
(cd two && zip -qr ../two.jar META-INF)
