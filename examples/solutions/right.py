"""A right solution to LeetCode 794."""


class Solution:
    def validTicTacToe(self, board: list[str]) -> bool:
        cells = "".join(board)
        lines = [*board, cells[0::3], cells[1::3], cells[2::3], cells[0::4], cells[2:7:2]]
        lead = cells.count("X") - cells.count("O")
        return (lead == 0 and "XXX" not in lines) or (lead == 1 and "OOO" not in lines)
