<?php

function run()
{
    $x = 1;
    $inner = function () {
        $x = 2;
        out($x);
    };
    $inner();
    out($x);
}
