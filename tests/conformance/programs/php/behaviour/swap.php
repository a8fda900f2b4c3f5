<?php

function run()
{
    [$a, $b] = [1, 2];
    [$a, $b] = [$b, $a];
    out($a, $b);
    $items = [3, 4];
    [$items[0], $items[1]] = [$items[1], $items[0]];
    out($items[0], $items[1]);
}
