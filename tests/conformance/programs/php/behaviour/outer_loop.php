<?php

function run()
{
    for ($i = 0; $i < 4; $i++) {
        for ($j = 0; $j < 3; $j++) {
            if ($j == 1) {
                continue 2;
            }
            if ($i == 2) {
                break 2;
            }
            out($i * 10 + $j);
        }
    }
    out('end');
}
