#!/bin/sh
# A poor 3x3 player for the `move` protocol: it takes the first free cell.
while read -r board; do
    before=${board%%.*}
    echo "$((${#before} / 4 + 1)) $((${#before} % 4 + 1))"
done
