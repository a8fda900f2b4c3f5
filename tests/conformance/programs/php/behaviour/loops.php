<?php

function run()
{
    for ($i = 0, $n = 3; $i < 6; $i++) {
        if ($i == 1) {
            continue;
        }
        if ($i == 4) {
            break;
        }
        out($i);
    }
    while ($n > 0) {
        out($n--);
    }
}
