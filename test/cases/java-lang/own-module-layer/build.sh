javac -d modules/api api/module-info.java api/shop/*.java
javac -p modules -d modules/impl impl/module-info.java impl/shop/impl/*.java
javac -d classes Main.java
