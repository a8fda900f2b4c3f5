<?php

function run()
{
    out(2 + 3 * 4, (int) (7 / 2), 7 % 2, -(2 + 3));
    $total = 5;
    $total += 1;
    $total *= 2;
    out($total, 1 << 3 | 1);
}
