<?php

const STEP = 10;
$total = 0;

function advance()
{
    global $total;
    $total += STEP;
    out($total);
}

function hide()
{
    $total = 5;
    out($total);
}

function run()
{
    advance();
    advance();
    hide();
    out($GLOBALS['total']);
}
