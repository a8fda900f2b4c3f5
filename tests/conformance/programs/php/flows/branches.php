<?php

function run($flag)
{
    $a = $b = 'fixed';
    if ($flag) {
        $a = source();
    } else {
        $b = $a;
    }
    sink($a); // flow
    sink($b); // safe
}
