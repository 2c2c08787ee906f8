final class Countercase {
    static final boolean[] done = new boolean[COUNT], seen = new boolean[COUNT];
    static final int chosen;
    static final java.io.OutputStream log;

    static {
        try (java.io.BufferedReader selection = new java.io.BufferedReader(new java.io.FileReader("SELECTION_FILE"))) {
            chosen = java.lang.Integer.parseInt(selection.readLine());
            log = chosen < 0 ? new java.io.FileOutputStream("REACH_FILE") : null;
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
        for (int other = 0; other < COUNT; other++) done[other] = chosen >= 0 && other != chosen;
    }

    static boolean ask(int number, boolean differs) {
        if (log == null) return true;
        if (differs || !seen[number]) {
            try {
                log.write(java.lang.Integer.toString(number).concat(differs ? " 1\n" : " 0\n").getBytes());
            } catch (java.io.IOException error) {
                throw new java.io.UncheckedIOException(error);
            }
            seen[number] = true;
            done[number] = differs;
        }
        return false;
    }
}
