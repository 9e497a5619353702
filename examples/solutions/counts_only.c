/* A wrong solution to LeetCode 794: it forgets that a line ends the game. */

bool validTicTacToe(char board[3][4]) {
    int lead = 0;
    for (int row = 0; row < 3; row++)
        for (int col = 0; col < 3; col++) lead += (board[row][col] == 'X') - (board[row][col] == 'O');
    return lead == 0 || lead == 1;
}
