module acme.quiet {
    provides java.util.function.UnaryOperator with acme.voice.Voice;
}
