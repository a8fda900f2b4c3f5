<?php

function run()
{
    $items = array(10, 20);
    $items[] = 30;
    $i = 1;
    $items[$i] += 5;
    out($items[0], $items[1], $items[$i + 1]);
    $grid = [[1, 2], [3, 4]];
    out($grid[1][1]);
}
