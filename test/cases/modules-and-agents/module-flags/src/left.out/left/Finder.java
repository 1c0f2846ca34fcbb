package left;

public class Finder extends System.LoggerFinder { public System.Logger getLogger(String name, Module module) { return null; } }
