<?php

function run()
{
    $n = 5;
    do {
        out($n);
    } while ($n < 0);
    $n = 0;
    do {
        if (++$n === 2) {
            continue;
        }
        out($n);
    } while ($n < 3);
}
