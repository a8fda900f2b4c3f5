<?php

function run()
{
    $items = [1, 2];
    foreach ($items as $a) {
        foreach ($items as $position => $b):
            out($a * 10 + $position + 1);
        endforeach;
    }
}
