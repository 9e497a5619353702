package noughts;

import java.io.BufferedReader;
import java.io.File;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;

/** Runs the LeetCode 794 solution among the classes in the folder named by the argument, on one board a line. */
public final class Harness {
    /** The exit status that `monitor.rs` knows. */
    private static final int OUT_OF_MEMORY = 112;

    public static void main(String[] arguments) throws Exception {
        BufferedReader boards = new BufferedReader(new InputStreamReader(System.in));
        PrintStream replies = System.out, errors = System.err;
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);

        Method checker = find(new File(arguments[0]));
        if (checker == null) errors.println("there is no validTicTacToe(String[]) in any class");
        for (String line; checker != null && (line = boards.readLine()) != null; ) {
            // Each reply goes out at once, so that a hang or a crash is on the next board.
            replies.println(reply(checker, line.replace('.', ' ').split("/")));
            replies.flush();
        }
        // The solution's threads and shutdown hooks get no say.
        Runtime.getRuntime().halt(checker == null ? 1 : 0);
    }

    /** Looks in the class Solution first, and then in the others by name. */
    private static Method find(File folder) throws ClassNotFoundException {
        String[] files = folder.list((parent, name) -> name.endsWith(".class"));
        Arrays.sort(files, Comparator.comparing(name -> name.equals("Solution.class") ? "" : name));
        for (String file : files) {
            Class<?> owner = Class.forName(file.replace(".class", ""), false, Harness.class.getClassLoader());
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals("validTicTacToe")
                        && !Modifier.isAbstract(method.getModifiers())
                        && Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class})) {
                    method.setAccessible(true);
                    return method;
                }
            }
        }
        return null;
    }

    private static String reply(Method checker, String[] board) {
        try {
            Object result = checker.invoke(instanceFor(checker), (Object) board);
            return result instanceof Boolean ? result.toString() : oneLine("returned " + result);
        } catch (Throwable error) {
            Throwable cause = error instanceof InvocationTargetException ? error.getCause() : error;
            if (cause instanceof OutOfMemoryError) Runtime.getRuntime().halt(OUT_OF_MEMORY);
            return oneLine("raised " + cause);
        }
    }

    private static Object instanceFor(Method checker) throws ReflectiveOperationException {
        if (Modifier.isStatic(checker.getModifiers())) return null;
        Constructor<?> constructor = checker.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    private static String oneLine(String text) {
        return text.substring(0, Math.min(text.length(), 200)).replaceAll("\\s+", " ");
    }
}
