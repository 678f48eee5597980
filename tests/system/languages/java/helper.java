package contest.round1;

public class Helper {
    static int answer() {
        return 42;
    }
}
